"""A trained model."""

import json
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import torch

from hopcut._chem.features import RDKIT_VERSION
from hopcut._data.roles import several
from hopcut._data.sources import Source, existing_path
from hopcut._errors import HopcutError, listing
from hopcut._io.atomic import write_atomically
from hopcut._io.files import STANDARD_STREAM
from hopcut._model.ensemble import Ensemble
from hopcut._model.folder import METRICS, Contents, check_free
from hopcut._model.reading import Reading
from hopcut._model.scoring import labels_to_score
from hopcut._screening.cluster import connect
from hopcut._screening.export import checked_path, export
from hopcut._screening.job import Job
from hopcut._screening.shards import screen_shards
from hopcut._screening.stream import stream
from hopcut._training.hardware import find_device, thread_budget
from hopcut._training.metrics import Scores, score

log = logging.getLogger("hopcut")


class Model:
    """Trained networks with all that they need to predict. Get one from ``train`` or ``load``."""

    def __init__(self, contents: Contents, device: torch.device) -> None:
        self._contents, self._description = contents, contents.description
        self._ensemble = Ensemble.of_tensors(contents.description, contents.weights, device)

    @property
    def targets(self) -> list[str]:
        """The names of what it predicts."""
        return [target.name for target in self._description.targets]

    @property
    def metrics(self) -> dict[str, Any]:
        """The training run's scores, as in ``metrics.json``."""
        contents = self._contents
        try:
            return dict(json.loads(contents.record(METRICS))) if METRICS in contents.records else {}
        except (ValueError, TypeError):
            raise HopcutError(f"the model's {METRICS} is damaged") from None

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

        Each input row gives one row: its own columns, ``TARGET_pred``, for a quantity the interval
        ``TARGET_low`` to ``TARGET_high``, ``similarity`` and ``error``. They are also written to
        ``output``, in the format of its ending.
        """
        return self._rows(False, data, smiles_column, sheet, output, threads, progress)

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
        """As ``predict``, with what the first network's head reads: ``embedding_0``, ..."""
        return self._rows(True, data, smiles_column, sheet, output, threads, progress)

    def screen(
        self,
        data: Source,
        output: str | os.PathLike[str],
        *,
        embed: bool = False,
        scheduler: Any = None,
        smiles_column: str | None = None,
        sheet: str | None = None,
        threads: int | None = None,
        progress: bool = False,
    ) -> None:
        """As ``predict`` or ``embed``, but only writing, in memory that stays the same.

        A folder of files gives a folder of results, and a rerun skips the finished ones.
        ``scheduler`` is a Dask ``Client`` or its address.
        """
        job, of_molecules = Job(self._ensemble, embed), bool(self._description.smiles_column)
        if scheduler is not None and (threads is not None or not of_molecules):
            option = "--threads beside --scheduler" if of_molecules else "--scheduler for graphs"
            raise HopcutError(f"{option} would have no effect")
        if of_molecules and (source := existing_path(data)) and source.is_dir():
            if sheet is not None or Path(output) == STANDARD_STREAM:
                raise HopcutError("a folder of shards needs -o FOLDER, and has no --sheet")
            with connect(scheduler, job) as cluster:
                screen_shards(
                    job, self._contents.identity, source, Path(output).expanduser(), smiles_column,
                    threads, progress, cluster,
                )  # fmt: skip
            return
        path = checked_path(output, data, of_molecules)
        reading = Reading(self._description, data, smiles_column, sheet)
        with connect(scheduler, job) as cluster:
            export(stream(job, reading, threads, progress, cluster), path)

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
        samples = Reading(self._description, data, smiles_column, sheet).whole(progress)
        targets = self._description.targets
        labels = labels_to_score(samples, targets)
        if logged := [target.name for target in targets if target.log]:
            log.info("the errors of %s are in log10 units", listing(logged))
        with thread_budget(threads):
            forecast = self._ensemble.forecast(samples)
        scores, scored = score(targets, forecast.values, labels.measured), labels.known.any(1)
        if forecast.similarity is not None and (seen := (forecast.similarity[scored] == 1).sum()):
            log.warning(
                "%d of the %d molecules have a training molecule's fingerprint, which flatters "
                "the scores", seen, scored.sum(),
            )  # fmt: skip
        return {name: metrics for name, metrics in scores.items() if samples.table.matches(name)}

    def explain(
        self,
        data: Source,
        targets: str | Sequence[str] = (),
        *,
        smiles_column: str | None = None,
        sheet: str | None = None,
        output: str | os.PathLike[str] | None = None,
        threads: int | None = None,
    ) -> pd.DataFrame:
        """What each atom adds to a prediction, with a row for each molecule and target.

        ``atoms`` lists the contributions, which with ``remainder`` add up to ``total``. ``output``
        is a web page that draws them.
        """
        # Predicting need not import the drawing code and the templates.
        from hopcut._model.explain import chosen_targets, explain
        from hopcut._report.explanations import explanation_page, explanation_table

        path = checked_path(output, data, True, is_page=True) if output else None
        reading = Reading(self._description, data, smiles_column, sheet)
        chosen = chosen_targets(self._description, several(targets), reading.rows)
        with thread_budget(threads):
            explanations = explain(self._ensemble, reading.whole(), chosen)
        if path:
            write_atomically(path, explanation_page(explanations))
            log.info("wrote %d explanations to %s", len(explanations), path)
        return explanation_table(explanations)

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write a model folder, for ``load`` and the command line."""
        path = Path(folder).expanduser()
        check_free(path, overwrite, "choose another folder or pass overwrite=True")
        self._contents.write(path)

    def __repr__(self) -> str:
        return f"<hopcut.Model {self._description.network.model} for {listing(self.targets)}>"

    def _rows(
        self,
        embed: bool,
        data: Source,
        smiles_column: str | None,
        sheet: str | None,
        output: str | os.PathLike[str] | None,
        threads: int | None,
        progress: bool,
    ) -> pd.DataFrame:
        path = checked_path(output, data, bool(self._description.smiles_column)) if output else None
        reading = Reading(self._description, data, smiles_column, sheet)
        pages = list(stream(Job(self._ensemble, embed), reading, threads, progress))
        if path:
            export(pages, path)
        results = [page.result for page in pages]
        return pd.concat(results, ignore_index=isinstance(data, str | os.PathLike))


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
