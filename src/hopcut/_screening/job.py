"""The work on one page of rows, wherever it runs."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import pandas as pd

from hopcut._data.samples import Samples
from hopcut._io.table import Table
from hopcut._model.ensemble import Ensemble
from hopcut._model.predictions import embedding_table, prediction_table
from hopcut._model.reading import read_molecules
from hopcut._training.inference import network_embeddings

log = logging.getLogger("hopcut")

_FILTERS = threading.Lock()

Done = tuple[pd.DataFrame, list[str]]
"""A page's result, and the warnings about it"""


@dataclass(frozen=True)
class Job:
    ensemble: Ensemble
    embed: bool

    def rows(self, samples: Samples) -> pd.DataFrame:
        ensemble = self.ensemble
        if self.embed:
            vectors = network_embeddings(ensemble.networks[0], ensemble.structure(samples))
            return embedding_table(samples, vectors.numpy())
        return prediction_table(samples, ensemble.description.targets, ensemble.forecast(samples))

    def page(self, table: Table, column: str) -> Done:
        with held_warnings() as warnings:
            return self.rows(read_molecules(self.ensemble.description, table, column)), warnings


@contextmanager
def held_warnings() -> Iterator[list[str]]:
    """Keep this thread's messages back, so that whoever asked can show them in the rows' order."""
    warnings, thread = [], threading.get_ident()

    def passes(record: logging.LogRecord) -> bool:
        if record.thread == thread and record.levelno >= logging.WARNING:
            warnings.append(record.getMessage())
        return record.thread != thread

    # The innermost comes first, and a list that another thread is going through stays as it is.
    with _FILTERS:
        log.filters = [passes, *log.filters]
    try:
        yield warnings
    finally:
        with _FILTERS:
            log.filters = [other for other in log.filters if other is not passes]
