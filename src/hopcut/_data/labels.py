"""Reading a target's column: numbers for regression, class numbers otherwise."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hopcut._data.samples import Samples
from hopcut._errors import HopcutError, listing
from hopcut._graphs.arrays import Floats
from hopcut._io.numbers import is_missing, parse_numbers, split_bound
from hopcut._training.labels import Labels
from hopcut._training.targets import Target

LARGEST = 1e100
"""Errors are squared."""
_SPREADSHEET_ERROR = re.compile(r"#[A-Z]+(/0)?[!?]")


def read_labels(samples: Samples, targets: Sequence[Target]) -> Labels:
    labels = Labels.plain(np.empty((len(samples), len(targets))))
    for at, target in enumerate(targets):
        if target.task == "regression":
            labels.values[:, at], labels.sides[:, at] = _read_quantities(samples, target)
        else:
            labels.values[:, at] = _read_classes(samples, target)
    return labels


def read_numbers(samples: Samples, column: str) -> Floats:
    comma = samples.table.prefers_decimal_comma
    return parse_numbers(samples.cells(column), samples.in_column(column), comma)


def with_row_weights(labels: Labels, samples: Samples, column: str | None) -> Labels:
    """A row of weight 0 loses its labels."""
    if column is None:
        return labels
    weights = read_numbers(samples, column)
    if len(bad := np.flatnonzero(~(weights >= 0) & labels.known.any(1))):
        raise HopcutError(
            f"{samples.in_column(column)(bad[0])}: a labelled row needs a weight of 0 or more"
        )
    if not len(kept := np.flatnonzero(weights > 0)):
        raise HopcutError(f"no weight in the column {column!r} is above 0")
    # A ratio past what float32 holds would be a weight of 0 beside a label.
    relative = np.nan_to_num(weights / weights[kept].max()).clip(min=1e-12)
    return replace(labels.only(kept), weights=labels.weights * relative[:, None])


def is_label(cell: str, classes: Sequence[str]) -> bool:
    """A dash means "not measured", unless the column also has plus signs."""
    return not is_missing(cell) or (cell == "-" and "+" in classes)


def class_name(cell: str) -> str:
    """The label as it is shown: ``1``, ``1.0`` and ``1,0`` are all ``1``."""
    whole = re.fullmatch(r"\+?(-?[0-9]+)(?:[.,]0*)?", cell)
    return whole[1] if whole else cell


def _read_quantities(samples: Samples, target: Target) -> tuple[Floats, list[int]]:
    where, cells = samples.in_column(target.name), samples.cells(target.name)
    bounds = [split_bound(cell) for cell in cells]
    numbers = [number for _, number in bounds]
    values = parse_numbers(numbers, where, samples.table.prefers_decimal_comma)
    if target.log and len(bad := np.flatnonzero(values <= 0)):
        raise HopcutError(
            f"{where(bad[0])}: {cells[bad[0]]!r} has no logarithm; for a value below what can be "
            "detected, write a bound such as <0.1"
        )
    if not target.log and len(huge := np.flatnonzero(abs(values) > LARGEST)):
        raise HopcutError(f"{where(huge[0])}: {cells[huge[0]]!r} is too large a number")
    return np.log10(values) if target.log else values, [side for side, _ in bounds]


def _read_classes(samples: Samples, target: Target) -> Floats:
    numbers = {name.casefold(): number for number, name in enumerate(target.classes)}
    labels = np.full(len(samples), np.nan)
    for sample, cell in enumerate(samples.cells(target.name)):
        if not is_label(cell, target.classes):
            continue
        if _SPREADSHEET_ERROR.fullmatch(cell):
            raise HopcutError(
                f"{samples.in_column(target.name)(sample)}: {cell!r} is a spreadsheet's "
                "error; correct it or empty the cell"
            )
        if (key := class_name(cell).casefold()) not in numbers:
            raise HopcutError(
                f"{samples.where(sample)}: {cell!r} is no class of {target.name!r}, "
                f"which has {listing(target.classes)}"
            )
        labels[sample] = numbers[key]
    return labels
