"""What is wrong with a user's data, or might be."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hopcut._chem.identity import identity
from hopcut._data.samples import Samples
from hopcut._data.study import Study
from hopcut._training.splits import PARTS, TEST, TRAIN, VAL

log = logging.getLogger("hopcut")

CONFLICT = 0.25
"""Repeats of a quantity conflict if they differ by this many of its standard deviations."""


@dataclass(frozen=True)
class Flaw:
    place: str
    smiles: str
    detail: str


@dataclass(frozen=True)
class DataProblems:
    unreadable: list[Flaw]
    conflicts: list[Flaw]
    overlap: list[Flaw]


def find_problems(study: Study, test: Samples | None) -> DataProblems:
    """Conflicts and overlap also get a warning; unreadable rows have had theirs."""
    unreadable = [found for samples in (study.samples, test) for found in _unreadable(samples)]
    if not study.samples.smiles_column:
        return DataProblems(unreadable, [], [])
    if conflicts := list(_conflicts(study)):
        log.warning(
            "%d repeated molecule%s conflicting labels, which the report lists; all rows are used",
            len(conflicts), "s have" if len(conflicts) > 1 else " has",
        )  # fmt: skip
    return DataProblems(unreadable, conflicts, list(_overlap(study, test)))


def _unreadable(samples: Samples | None) -> Iterator[Flaw]:
    if samples is None:
        return
    table, column = samples.table, samples.smiles_column
    cells = table.cells(column) if column else [""] * len(table)
    for row, error in enumerate(samples.errors):
        if error:
            yield Flaw(table.where(row), cells[row], error)


def _conflicts(study: Study) -> Iterator[Flaw]:
    samples, repeats = study.samples, defaultdict(list)
    assert samples.profiles is not None
    for sample, key in enumerate(samples.keys[identity]):
        repeats[key, samples.profiles.conditions[sample].tobytes()].append(sample)
    groups = {key: group for key, group in repeats.items() if len(group) > 1}
    for target, values in zip(study.targets, study.labels.measured.T, strict=True):
        if not groups or np.isnan(values).all():
            continue
        tolerance = CONFLICT * np.nanstd(values) if target.task == "regression" else 0
        cells = samples.cells(target.name)
        for (smiles, _), group in groups.items():
            known = [sample for sample in group if not np.isnan(values[sample])]
            if known and np.ptp(values[known]) > tolerance:
                labels = "; ".join(cells[sample] for sample in known)
                places = "; ".join(map(samples.where, known))
                yield Flaw(places, smiles, f"{target.name}: {labels}")


def _overlap(study: Study, test: Samples | None) -> Iterator[Flaw]:
    keys = study.samples.keys[identity]
    trained = {keys[sample]: sample for sample in study.labelled(TRAIN)}
    held = [(VAL, study.samples, study.labelled(VAL)), (TEST, study.samples, study.labelled(TEST))]
    if test is not None:
        held.append((TEST, test, np.arange(len(test))))
    for part, samples, rows in held:
        found = {row: key for row in rows if (key := samples.keys[identity][row]) in trained}
        if found:
            log.warning(
                "%d of the %s molecules are also in the training part, which flatters their score",
                len(found), PARTS[part],
            )  # fmt: skip
        for row, key in found.items():
            twin = study.samples.where(trained[key])
            yield Flaw(samples.where(row), key, f"{PARTS[part]}, but trained on as {twin}")
