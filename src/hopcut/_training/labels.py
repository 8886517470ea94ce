"""What is known of each target in each row."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hopcut._graphs.arrays import Floats, Ints


@dataclass(frozen=True)
class Labels:
    """``[rows, targets]`` each, or one target's ``[rows]``."""

    values: Floats
    """Numbers, for a log target their logarithms, or class numbers; NaN if missing"""
    sides: Ints
    """-1 if the truth lies below the value, 1 if above, and 0 if it was measured"""
    weights: Floats

    @classmethod
    def plain(cls, values: Floats) -> Self:
        return cls(values, np.zeros(values.shape, np.int8), np.ones(values.shape, np.float32))

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: Any) -> "Labels":
        return Labels(self.values[index], self.sides[index], self.weights[index])

    @property
    def known(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.values)

    @property
    def measured(self) -> Floats:
        """The values, with NaN in the place of bounds."""
        return np.where(self.sides == 0, self.values, np.nan)

    @property
    def tempered(self) -> Floats:
        """One target's values, with loose bounds such as <1000 drawn in to the measured range."""
        measured = self.values[self.known & (self.sides == 0)]
        if len(np.unique(measured)) < 2:
            return self.values
        low, high = measured.min(), measured.max()
        loose = np.where(self.sides < 0, self.values > high, self.values < low)
        return np.where(loose, self.values.clip(low, high), self.values)

    def only(self, rows: Ints) -> Self:
        """With the labels of all other rows missing."""
        values = np.full_like(self.values, np.nan)
        values[rows] = self.values[rows]
        return replace(self, values=values)

    def errors(self, predicted: Floats) -> Floats:
        """Prediction minus value, or 0 on the right side of a bound."""
        difference = predicted - self.values
        return np.where(self.sides * difference > 0, 0.0, difference)


def class_balance(classes: Floats, weights: Floats, train: Ints) -> Floats:
    """``[rows]`` factors that give each class the same total weight in the rows ``train``."""
    numbers = np.nan_to_num(classes).astype(int)
    totals = np.bincount(numbers[train], (weights * ~np.isnan(classes))[train], numbers.max() + 1)
    factors: Floats = 1 / np.where(totals > 0, totals, totals.max())
    return np.take(factors, numbers)
