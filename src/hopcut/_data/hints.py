"""Warnings about labels that can be learned as they stand, but were probably not meant so."""

import logging
import re
from collections.abc import Sequence

import numpy as np

from hopcut._data.samples import Samples
from hopcut._errors import listing
from hopcut._io.rows import SAMPLE_ROWS
from hopcut._io.table import Table
from hopcut._training.labels import Labels
from hopcut._training.targets import Target

log = logging.getLogger("hopcut")

WIDE_RANGE = 1000
"""The ratio of the 95th to the 5th percentile at which a log scale is suggested"""
MANY_LABELS = 30
"""Among so many, a class that occurs once looks like a slip"""
_RELATIONS = {"=", "~", "<", ">", "<=", ">=", "<<", ">>", "≤", "≥"}
_UNITS = re.compile(r"(^|[\W_])units?$", re.IGNORECASE)


def warn_of_slips(samples: Samples, targets: Sequence[Target], labels: Labels) -> None:
    for target, column in zip(targets, labels.values.T, strict=True):
        values = column[~np.isnan(column)]
        if len(values) < MANY_LABELS:
            continue
        for number, name in enumerate(target.classes):
            if len(rows := np.flatnonzero(column == number)) == 1:
                place = samples.in_column(target.name)(rows[0])
                log.warning("%s: the class %r occurs only here; is it misspelt?", place, name)
        if samples.smiles_column and target.task == "regression" and not target.log:
            low, high = np.percentile(values, [5, 95])
            if values.min() > 0 and high > WIDE_RANGE * low:
                log.warning("%r spans orders of magnitude; consider --log-target", target.name)
    if samples.smiles_column and any(target.task == "regression" for target in targets):
        _warn_of_qualifiers(samples, {target.name for target in targets})


def _warn_of_qualifiers(samples: Samples, targets: set[str]) -> None:
    """ChEMBL's exports keep a value's relation and its unit in columns of their own."""
    table = samples.table
    top = Table(table.frame.iloc[:SAMPLE_ROWS])  # A table may have thousands of columns.
    for at, name in enumerate(table.names):
        if name in targets or not (_UNITS.search(name) or _distinct(top, at) <= _RELATIONS):
            continue
        found = _distinct(table, at)
        if found <= _RELATIONS and found - {"=", "~"}:
            log.warning("the column %r is not read; write a bound with its value, as >10", name)
        elif _UNITS.search(name) and len(found) > 1:
            units = listing(sorted(found), most=4)
            log.warning("the column %r has %s, but values are not converted", name, units)


def _distinct(table: Table, column: int) -> set[str]:
    return {cell.strip("'") for cell in table.cells_at(column)} - {""}
