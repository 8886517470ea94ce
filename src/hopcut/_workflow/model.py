"""A trained model."""

import json
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from hopcut._chem.features import RDKIT_VERSION
from hopcut._errors import HopcutError, listing
from hopcut._graphs.arrays import Floats
from hopcut._io.table import Table
from hopcut._training.hardware import find_device, thread_budget
from hopcut._training.inference import network_embeddings, network_outputs
from hopcut._training.metrics import Scores, score
from hopcut._training.targets import decode
from hopcut._workflow.export import checked_path, export
from hopcut._workflow.fitting import fit_to_model
from hopcut._workflow.folder import METRICS, Contents, check_free
from hopcut._workflow.labels import read_labels
from hopcut._workflow.predictions import embedding_table, prediction_table
from hopcut._workflow.samples import Samples
from hopcut._workflow.sources import Source, find_smiles_column, open_data

log = logging.getLogger("hopcut")


class Model:
    """A trained network with all that it needs to predict. Get one from ``train`` or ``load``."""

    def __init__(self, contents: Contents, device: torch.device) -> None:
        self._contents, self._description = contents, contents.description
        # Building a network draws its first weights, which must not move the caller's generator.
        with torch.random.fork_rng([]):
            self._network = self._description.new_network()
        try:
            self._network.load_state_dict(contents.weights)
        except RuntimeError:
            raise HopcutError("the model is damaged: its weights do not fit its settings") from None
        self._network.to(device)

    @property
    def targets(self) -> list[str]:
        return [target.name for target in self._description.targets]

    @property
    def metrics(self) -> dict[str, Any]:
        """The training run's scores, as in ``metrics.json``."""
        metrics: dict[str, Any] = json.loads(self._contents.records.get(METRICS, b"{}"))
        return metrics

    def predict(
        self,
        data: Source,
        *,
        smiles_column: str | None = None,
        sheet: str | None = None,
        output: str | os.PathLike[str] | None = None,
        threads: int | None = None,
        progress: bool = False,
    ) -> pd.DataFrame:
        """Predict SMILES, graphs, or those of a file or DataFrame.

        Each input row gives one row, with its own columns, ``TARGET_pred`` and ``error``. They are
        also written to ``output``, in the format of its ending.
        """
        return self._rows(self._predictions, data, smiles_column, sheet, output, threads, progress)

    def embed(
        self,
        data: Source,
        *,
        smiles_column: str | None = None,
        sheet: str | None = None,
        output: str | os.PathLike[str] | None = None,
        threads: int | None = None,
        progress: bool = False,
    ) -> pd.DataFrame:
        """As ``predict``, with the vector that the network's head reads: ``embedding_0``, ..."""
        return self._rows(self._embeddings, data, smiles_column, sheet, output, threads, progress)

    def evaluate(
        self,
        data: Source,
        *,
        smiles_column: str | None = None,
        sheet: str | None = None,
        threads: int | None = None,
        progress: bool = False,
    ) -> Scores:
        """``{target: {metric: value}}`` for each of the model's targets that ``data`` has."""
        samples = self._read(data, smiles_column, sheet, progress)
        table, known = samples.table, self._description.targets
        present = [at for at, target in enumerate(known) if table.matches(target.name)]
        if not present:
            table.find(known[0].name)
        targets = [known[at] for at in present]
        if absent := [target.name for target in known if target not in targets]:
            log.warning("%s has no column %s to score", table.source, listing(absent, "or"))
        labels = read_labels(samples, targets)
        if np.isnan(labels).all():
            raise HopcutError(f"{table.source} has no label beside a readable {samples.noun}")
        predictions = self._predict(samples, threads)
        return score(targets, [predictions[at] for at in present], labels)

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        path = Path(folder).expanduser()
        check_free(path, overwrite, "choose another folder or pass overwrite=True")
        self._contents.write(path)

    def __repr__(self) -> str:
        return f"<hopcut.Model {self._description.network.model} for {listing(self.targets)}>"

    def _rows(
        self,
        tabulate: Callable[[Samples, int | None], pd.DataFrame],
        data: Source,
        smiles_column: str | None,
        sheet: str | None,
        output: str | os.PathLike[str] | None,
        threads: int | None,
        progress: bool,
    ) -> pd.DataFrame:
        path = checked_path(output, data, bool(self._description.smiles_column)) if output else None
        samples = self._read(data, smiles_column, sheet, progress)
        table = tabulate(samples, threads)
        if path:
            export(table, samples, path)
        return table

    def _predictions(self, samples: Samples, threads: int | None) -> pd.DataFrame:
        return prediction_table(samples, self._description.targets, self._predict(samples, threads))

    def _embeddings(self, samples: Samples, threads: int | None) -> pd.DataFrame:
        with thread_budget(threads) as budget:
            data = self._description.structure(samples.graphs, budget)
            return embedding_table(samples, network_embeddings(self._network, data).numpy())

    def _read(
        self, data: Source, smiles_column: str | None, sheet: str | None, progress: bool
    ) -> Samples:
        opened = open_data(data, smiles_column, sheet)
        trained_on = self._description.smiles_column
        if isinstance(opened, Table) != bool(trained_on):
            kinds = ("molecules", "graphs") if trained_on else ("graphs", "a table or SMILES")
            raise HopcutError(f"the model is for {kinds[0]}, but {opened.source} holds {kinds[1]}")
        if isinstance(opened, Table):
            column = find_smiles_column(opened, smiles_column, trained_on)
            samples = Samples.of_molecules(opened, column, progress)
        else:
            samples = Samples.of_graphs(opened, self._description.node_level)
        return fit_to_model(samples, self._description)

    def _predict(self, samples: Samples, threads: int | None) -> list[Floats]:
        with thread_budget(threads) as budget:
            data = self._description.structure(samples.graphs, budget)
            outputs = network_outputs(self._network, data, np.arange(len(data)))
        return decode(self._description.targets, outputs)


def load(folder: str | os.PathLike[str], *, device: str = "cpu") -> Model:
    """Open a model folder. No code is run from it."""
    contents = Contents.read(Path(folder).expanduser())
    trained_with = contents.description.rdkit_version
    if contents.description.smiles_column and trained_with != RDKIT_VERSION:
        log.warning(
            "the model was trained with RDKit %s and this is %s, which may see a few molecules "
            "differently", trained_with, RDKIT_VERSION,
        )  # fmt: skip
    return Model(contents, find_device(device))
