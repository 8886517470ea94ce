"""Reading a target's column: numbers for regression, class numbers otherwise."""

import re
from collections.abc import Sequence

import numpy as np

from hopcut._errors import HopcutError, listing
from hopcut._graphs.arrays import Floats
from hopcut._io.numbers import is_missing, parse_numbers
from hopcut._training.targets import Target
from hopcut._workflow.samples import Samples

_SPREADSHEET_ERROR = re.compile(r"#[A-Z]+(/0)?[!?]")


def read_labels(samples: Samples, targets: Sequence[Target]) -> Floats:
    """``[samples, targets]``, NaN where a label is missing."""
    columns = [
        read_numbers(samples, target.name)
        if target.task == "regression"
        else _read_classes(samples, target)
        for target in targets
    ]
    return np.stack(columns, axis=1)


def read_numbers(samples: Samples, column: str) -> Floats:
    return parse_numbers(
        samples.cells(column),
        lambda sample: f"{samples.where(sample)}, column {column!r}",
        samples.table.prefers_decimal_comma,
    )


def is_label(cell: str, classes: Sequence[str]) -> bool:
    """A dash means "not measured", unless the column also has plus signs."""
    return not is_missing(cell) or (cell == "-" and "+" in classes)


def class_name(cell: str) -> str:
    """The label as it is shown: ``1``, ``1.0`` and ``1,0`` are all ``1``."""
    whole = re.fullmatch(r"\+?(-?[0-9]+)(?:[.,]0*)?", cell)
    return whole[1] if whole else cell


def _read_classes(samples: Samples, target: Target) -> Floats:
    numbers = {name.casefold(): number for number, name in enumerate(target.classes)}
    labels = np.full(len(samples.rows), np.nan)
    for sample, cell in enumerate(samples.cells(target.name)):
        if not is_label(cell, target.classes):
            continue
        if _SPREADSHEET_ERROR.fullmatch(cell):
            raise HopcutError(
                f"{samples.where(sample)}, column {target.name!r}: {cell!r} is a spreadsheet's "
                "error; correct it or empty the cell"
            )
        if (key := class_name(cell).casefold()) not in numbers:
            raise HopcutError(
                f"{samples.where(sample)}: {cell!r} is no class of {target.name!r}, "
                f"which has {listing(target.classes)}"
            )
        labels[sample] = numbers[key]
    return labels
