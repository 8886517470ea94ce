"""Reading a target's column: numbers for regression, class numbers otherwise."""

import re
from collections.abc import Sequence

import numpy as np

from hopcut._errors import HopcutError, listing
from hopcut._graphs.arrays import Floats
from hopcut._io.numbers import is_missing, parse_numbers
from hopcut._training.targets import Target
from hopcut._workflow.molecules import Molecules


def read_labels(molecules: Molecules, targets: Sequence[Target]) -> Floats:
    """``[graphs, targets]``, NaN where a label is missing."""
    columns = [
        read_numbers(molecules, target.name)
        if target.task == "regression"
        else _read_classes(molecules, target)
        for target in targets
    ]
    return np.stack(columns, axis=1)


def read_numbers(molecules: Molecules, column: str) -> Floats:
    return parse_numbers(
        molecules.cells(column),
        lambda graph: f"{molecules.where(graph)}, column {column!r}",
        molecules.table.prefers_decimal_comma,
    )


def is_label(cell: str, classes: Sequence[str]) -> bool:
    """A dash means "not measured", unless the column also has plus signs."""
    return not is_missing(cell) or (cell == "-" and "+" in classes)


def class_name(cell: str) -> str:
    """The label as it is shown: ``1``, ``1.0`` and ``1,0`` are all ``1``."""
    whole = re.fullmatch(r"\+?(-?[0-9]+)(?:[.,]0*)?", cell)
    return whole[1] if whole else cell


def _read_classes(molecules: Molecules, target: Target) -> Floats:
    numbers = {name.casefold(): number for number, name in enumerate(target.classes)}
    labels = np.full(len(molecules.rows), np.nan)
    for graph, cell in enumerate(molecules.cells(target.name)):
        if not is_label(cell, target.classes):
            continue
        if (key := class_name(cell).casefold()) not in numbers:
            raise HopcutError(
                f"{molecules.where(graph)}: {cell!r} is no class of {target.name!r}, "
                f"which has {listing(target.classes)}"
            )
        labels[graph] = numbers[key]
    return labels
