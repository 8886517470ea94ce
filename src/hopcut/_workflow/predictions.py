"""The tables of predictions and embeddings: the user's columns, and then ours."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hopcut._graphs.arrays import Floats, Ints, Numbers
from hopcut._io.table import free_name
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
    per_sample = [] if parts is None else [("split", np.array(PARTS)[parts])]
    for target, predicted in zip(targets, predictions, strict=True):
        per_sample += _columns(target, predicted)
    return _beside_input(samples, per_sample)


def embedding_table(samples: Samples, vectors: Numbers) -> pd.DataFrame:
    return _beside_input(samples, [(f"embedding_{at}", x) for at, x in enumerate(vectors.T)])


def _beside_input(samples: Samples, per_sample: Sequence[tuple[str, Any]]) -> pd.DataFrame:
    table, rows = samples.table, range(len(samples.table))
    ours = [(name, pd.Series(values, samples.rows).reindex(rows)) for name, values in per_sample]
    ours.append(("error", pd.Series(samples.errors, dtype=str)))
    added: dict[str, Any] = {}
    for name, values in ours:
        if (free := free_name(name, {*table.names, *added})) != name:
            log.warning(
                "the input has a column %r already, so the new one is called %r", name, free
            )
        added[free] = values.array
    return pd.concat([table.frame, pd.DataFrame(added, table.frame.index)], axis=1)


def _columns(target: Target, predicted: Floats) -> Iterator[tuple[str, Any]]:
    if target.task != "multiclass":
        yield f"{target.name}_pred", predicted
        return
    yield f"{target.name}_pred", np.array(target.classes)[predicted.argmax(1)]
    for label, probabilities in zip(target.classes, predicted.T, strict=True):
        yield f"{target.name}_prob_{label}", probabilities
