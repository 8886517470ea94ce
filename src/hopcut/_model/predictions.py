"""The tables of predictions and embeddings: the user's columns, and then ours."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hopcut._data.samples import Samples
from hopcut._graphs.arrays import Floats, Numbers
from hopcut._io.table import free_name
from hopcut._training.forecast import Forecast
from hopcut._training.targets import Target

log = logging.getLogger("hopcut")


def prediction_table(
    samples: Samples,
    targets: Sequence[Target],
    forecast: Forecast,
    before: Sequence[tuple[str, Any]] = (),
) -> pd.DataFrame:
    """One row for each row of the input. ``before`` are further columns, with a cell per sample."""
    per_sample = list(before)
    for target, values, margins in zip(targets, forecast.values, forecast.margins.T, strict=True):
        per_sample += _columns(target, values, margins)
    if samples.smiles_column:
        unknown = np.full(len(samples), np.nan)
        per_sample += [
            ("similarity", unknown if forecast.similarity is None else forecast.similarity)
        ]
    return _beside_input(samples, per_sample)


def embedding_table(samples: Samples, vectors: Numbers) -> pd.DataFrame:
    return _beside_input(samples, [(f"embedding_{at}", x) for at, x in enumerate(vectors.T)])


def _beside_input(samples: Samples, per_sample: Sequence[tuple[str, Any]]) -> pd.DataFrame:
    table, rows = samples.table, range(len(samples.table))
    ours = [(name, pd.Series(values, samples.rows).reindex(rows)) for name, values in per_sample]
    ours.append(("error", pd.Series(samples.errors, dtype=str)))
    added: dict[str, Any] = {}
    for name, values in ours:
        if (free := free_name(name, {*table.names, *added})) != name and not table.is_sequel:
            log.warning(
                "the input has a column %r already, so the new one is called %r", name, free
            )
        added[free] = values.array
    return pd.concat([table.frame, pd.DataFrame(added, table.frame.index)], axis=1)


def _columns(target: Target, predicted: Floats, margins: Floats) -> Iterator[tuple[str, Any]]:
    if target.task == "regression":
        for name, offset in (("pred", 0), ("low", -margins), ("high", margins)):
            yield f"{target.name}_{name}", target.in_user_units(predicted + offset)
        return
    if target.task == "binary":
        yield f"{target.name}_pred", predicted
        return
    yield f"{target.name}_pred", np.array(target.classes)[predicted.argmax(1)]
    for label, probabilities in zip(target.classes, predicted.T, strict=True):
        yield f"{target.name}_prob_{label}", probabilities
