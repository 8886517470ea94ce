"""Which samples are for training, validation and test."""

import logging
from collections.abc import Sequence

import numpy as np

from hopcut._data.samples import Samples
from hopcut._data.split import Split
from hopcut._errors import HopcutError, listing
from hopcut._graphs.arrays import Floats, Ints
from hopcut._io.dates import parse_dates
from hopcut._training import splits
from hopcut._training.labels import Labels
from hopcut._training.splits import PARTS, TEST, TRAIN, VAL
from hopcut._training.targets import Target

log = logging.getLogger("hopcut")

FEW_GRAPHS = 10
"""Fewer graphs than this are split node by node, if the targets are the nodes'."""
_SPELLINGS = {
    "train": TRAIN, "training": TRAIN, "val": VAL, "valid": VAL, "validation": VAL, "test": TEST,
}  # fmt: skip


def assign_parts(
    split: Split, samples: Samples, targets: Sequence[Target], labels: Labels, seed: int
) -> tuple[Ints, list[Ints]]:
    """Each sample's part, for the model and for each fold of a cross-validation."""
    strata = _strata(split, samples, targets, labels)
    parts = _parts(split, samples, strata, seed)
    if split.test_file and (parts == TEST).any():
        raise HopcutError(f"with --test-file, the column {split.column!r} cannot say 'test' too")
    if np.isnan(strata[parts == VAL]).all():
        may_help = split.method == "scaffold" and split.sizes[VAL]
        hint = "; --split random may give some" if may_help else ""
        log.warning("there are no validation %ss, so the last epoch is kept%s", samples.noun, hint)
    if not split.folds:
        return parts, []
    fold_of = splits.deal_folds(_groups(split, samples), strata, seed, split.folds)
    if (filled := len(set(fold_of[~np.isnan(strata)]))) < split.folds:
        units = "scaffolds" if split.method == "scaffold" else f"different {samples.noun}s"
        raise HopcutError(f"--folds {split.folds} needs as many {units}, but there are {filled}")
    return parts, [
        np.where(held, TEST, _parts(split, samples, np.where(held, np.nan, strata), seed + fold))
        for fold in range(split.folds)
        for held in [fold_of == fold]
    ]


def _strata(split: Split, samples: Samples, targets: Sequence[Target], labels: Labels) -> Floats:
    """The first class target's classes where the split heeds them, and NaN without any label."""
    classes = [at for at, target in enumerate(targets) if target.task != "regression"]
    if split.method == "stratified" and not classes:
        raise HopcutError("--split stratified needs a target with classes")
    heeded = split.method == "stratified" or not samples.smiles_column
    strata = np.nan_to_num(labels.values[:, classes[0]], nan=-1) if classes and heeded else 0
    return np.where(labels.known.any(1), strata, np.nan)


def _groups(split: Split, samples: Samples) -> Sequence[object]:
    """For each sample, a key that it shares with those that must lie in the same part."""
    if samples.smiles_column:
        return samples.keys[split.keys[-1]]
    whole = len(samples.graphs) >= FEW_GRAPHS
    groups: list[int] = (samples.graph_of_sample if whole else np.arange(len(samples))).tolist()
    return groups


def _parts(split: Split, samples: Samples, strata: Floats, seed: int) -> Ints:
    labelled, sizes = ~np.isnan(strata), split.sizes
    if split.method == "none":
        return np.full(len(strata), TRAIN)
    if split.method == "column":
        return _read_parts(samples, str(split.column))
    if split.method == "date":
        times = _read_times(samples, split, strata)
        parts = splits.split_by_time(_groups(split, samples), times, sizes)
        _announce_dates(samples.cells(str(split.column)), times, parts)
        return parts
    if samples.smiles_column and split.method == "stratified":
        return splits.split_groups_by_stratum(_groups(split, samples), strata, seed, sizes)
    if samples.smiles_column:
        return splits.split_groups(_groups(split, samples), labelled, seed, sizes)
    if samples.node_level and len(samples.graphs) >= FEW_GRAPHS:
        if split.method == "stratified":
            raise HopcutError("--split stratified would have no effect: whole graphs are held out")
        owners = samples.graph_of_sample
        has_label = np.bincount(owners, labelled, len(samples.graphs)) > 0
        return splits.split_strata(np.where(has_label, 0, np.nan), seed, sizes)[owners]
    return splits.split_strata(strata, seed, sizes)


def _read_parts(samples: Samples, column: str) -> Ints:
    cells = samples.cells(column)
    for sample, cell in enumerate(cells):
        if cell.casefold() not in _SPELLINGS:
            raise HopcutError(
                f"{samples.where(sample)}: the column {column!r} must say "
                f"{listing(PARTS, 'or')}, not {cell!r}"
            )
    return np.array([_SPELLINGS[cell.casefold()] for cell in cells])


def _announce_dates(cells: Sequence[str], times: Floats, parts: Ints) -> None:
    for part, name in enumerate(PARTS):
        if len(rows := np.flatnonzero((parts == part) & ~np.isnan(times))):
            first, last = rows[times[rows].argmin()], rows[times[rows].argmax()]
            log.info("the %s part runs from %s to %s", name, cells[first], cells[last])


def _read_times(samples: Samples, split: Split, strata: Floats) -> Floats:
    column = str(split.column)
    times = parse_dates(samples.cells(column), samples.in_column(column), split.date_format)
    if len(undated := np.flatnonzero(np.isnan(times) & ~np.isnan(strata))):
        raise HopcutError(f"{samples.in_column(column)(undated[0])}: the date is missing")
    return np.where(np.isnan(strata), np.nan, times)
