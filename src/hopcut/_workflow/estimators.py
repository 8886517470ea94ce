"""Estimators for scikit-learn, whose ``X`` is SMILES."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from hopcut._data.split import WITHOUT_TEST
from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Floats
from hopcut._settings.choices import merge_choices
from hopcut._workflow.train import train


class _Estimator(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        *,
        model: str | None = None,
        hops: int | None = None,
        layers: int | None = None,
        width: int | None = None,
        epochs: int | None = None,
        batch_size: int | None = None,
        ensemble: int | None = None,
        settings: Mapping[str, Any] | None = None,
        split: str = "scaffold",
        random_state: int | None = None,
        threads: int | None = None,
        device: str = "cpu",
    ) -> None:
        self.model, self.hops, self.layers, self.width = model, hops, layers, width
        self.epochs, self.batch_size, self.settings = epochs, batch_size, settings
        self.ensemble, self.split, self.random_state = ensemble, split, random_state
        self.threads, self.device = threads, device

    def _fit(
        self, X: ArrayLike, labels: NDArray[Any], task: str, weights: ArrayLike | None
    ) -> None:
        smiles, names = _smiles(X), [f"y{at}" for at in range(labels.shape[1])]
        if len(smiles) != len(labels):
            raise HopcutError(f"X has {len(smiles)} molecules, but y has {len(labels)} rows")
        sizes = [("hops", self.hops), ("layers", self.layers), ("width", self.width)]
        table = pd.DataFrame(labels, columns=names).assign(smiles=smiles)
        if weights is not None:
            if np.shape(weights) != (len(table),):
                raise HopcutError(f"sample_weight must have {len(table)} numbers, as y has rows")
            table["sample_weight"] = np.asarray(weights)
        self.model_ = train(
            table,
            names,
            task=task,
            weight_column=None if weights is None else "sample_weight",
            model=self.model,
            settings=merge_choices([*sizes, *(self.settings or {}).items()]),
            split=self.split,
            split_sizes=None if self.split == "none" else WITHOUT_TEST,
            epochs=self.epochs,
            batch_size=self.batch_size,
            ensemble=self.ensemble,
            seed=self.random_state,
            threads=self.threads,
            device=self.device,
            progress=False,
        )

    def _predictions(self, X: ArrayLike) -> pd.DataFrame:
        check_is_fitted(self)
        table = self.model_.predict(_smiles(X), threads=self.threads)
        for row, error in enumerate(table["error"]):
            if error:
                raise HopcutError(f"row {row}: {error}")
        return table

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags


class HopcutRegressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """``y`` is ``[molecules]`` or ``[molecules, targets]``, with NaN for a missing label.

    ``None`` stands for the default of ``hopcut.train``. ``model_`` is the fitted model.
    """

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        values = np.asarray(y, dtype=object)
        self._fit(X, np.column_stack([values]), "regression", sample_weight)
        self._row_shape = values.shape[1:]
        return self

    def predict(self, X: ArrayLike) -> Floats:
        table = self._predictions(X)
        columns = [f"{name}_pred" for name in self.model_.targets]
        return table[columns].to_numpy(float).reshape(len(table), *self._row_shape)


class HopcutClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """``y`` is ``[molecules]``, of two or more classes.

    ``None`` stands for the default of ``hopcut.train``. ``model_`` is the fitted model.
    """

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        if len(missing := np.flatnonzero(pd.isna(np.asarray(y, dtype=object)))):
            raise HopcutError(f"row {missing[0]} has no class")
        labels = column_or_1d(y, warn=True)
        check_classification_targets(labels)
        classes, numbers = np.unique(labels, return_inverse=True)
        self._fit(
            X, numbers[:, None], "multiclass" if len(classes) > 2 else "binary", sample_weight
        )
        self.classes_ = classes
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """``[molecules, classes]``, in the order of ``classes_``"""
        table = self._predictions(X)
        if len(self.classes_) == 2:
            positive = table["y0_pred"].to_numpy(float)
            return np.stack([1 - positive, positive], axis=1)
        # A class whose molecules were all unreadable has no column.
        columns = [f"y0_prob_{number}" for number in range(len(self.classes_))]
        return table.reindex(columns=columns, fill_value=0).to_numpy(float)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        numbers = self.predict_proba(X).argmax(1)
        return np.asarray(self.classes_[numbers])


def _smiles(X: ArrayLike) -> Sequence[Any]:
    cells = np.atleast_1d(np.asarray(X, dtype=object))
    if cells.shape[1:] not in {(), (1,)}:
        raise HopcutError(f"X must be one column of SMILES, but its shape is {cells.shape}")
    if others := [cell for cell in cells.ravel() if not pd.api.types.is_scalar(cell)]:
        raise HopcutError(f"X must hold SMILES, not {type(others[0]).__name__}")
    return list(cells.ravel())
