"""The table of predictions: the user's columns, and then ours."""

import logging
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from hopcut._graphs.arrays import Floats, Ints
from hopcut._training.splits import PARTS
from hopcut._training.targets import Target
from hopcut._workflow.samples import Samples

log = logging.getLogger("hopcut")


def prediction_table(
    samples: Samples,
    targets: Sequence[Target],
    predictions: Sequence[Floats],
    parts: Ints | None = None,
) -> pd.DataFrame:
    """One row for each row of the input. ``parts`` adds the column ``split``."""
    table = samples.table
    per_sample = [] if parts is None else [("split", np.array(PARTS)[parts])]
    for target, predicted in zip(targets, predictions, strict=True):
        per_sample += _columns(target, predicted)
    rows = range(len(table))
    ours = [(name, pd.Series(values, samples.rows).reindex(rows)) for name, values in per_sample]
    ours.append(("error", pd.Series(samples.errors, dtype=str)))
    added: dict[str, Any] = {}
    for name, values in ours:
        added[_free_name(name, {*table.names, *added})] = values.array
    return pd.concat([table.frame, pd.DataFrame(added, table.frame.index)], axis=1)


def _columns(target: Target, predicted: Floats) -> Iterator[tuple[str, Any]]:
    if target.task != "multiclass":
        yield f"{target.name}_pred", predicted
        return
    yield f"{target.name}_pred", np.array(target.classes)[predicted.argmax(1)]
    for label, probabilities in zip(target.classes, predicted.T, strict=True):
        yield f"{target.name}_prob_{label}", probabilities


def _free_name(name: str, taken: set[str]) -> str:
    if name not in taken:
        return name
    free = next(f"{name}_{number}" for number in count(2) if f"{name}_{number}" not in taken)
    log.warning("the input has a column %r already, so the new one is called %r", name, free)
    return free
