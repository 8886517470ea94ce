"""Dividing rows into training, validation and test parts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hopcut._graphs.arrays import Floats, Ints

PARTS = ("train", "val", "test")
TRAIN, VAL, TEST = range(3)
Sizes = tuple[float, float, float]
"""Each part's share of the labelled rows"""
SIZES: Sizes = 0.8, 0.1, 0.1


def split_groups(
    keys: Sequence[object], labelled: NDArray[np.bool_], seed: int, sizes: Sizes = SIZES
) -> Ints:
    """Each row's part. Rows with one key stay together, and the order of the rows has no say.

    In seeded random order a group goes to test if it fits there, else to validation if it fits
    there, else to training.
    """
    room = {part: round(sizes[part] * labelled.sum()) for part in (TEST, VAL)}
    return _fill(_numbered(keys), labelled, seed, room)


def _fill(group_of_row: Ints, labelled: NDArray[np.bool_], seed: int, room: dict[int, int]) -> Ints:
    rows = np.bincount(group_of_row, weights=labelled)
    parts = np.full(len(rows), TRAIN)
    for group in np.random.default_rng(seed).permutation(len(rows)):
        for part, free in room.items():
            if 0 < rows[group] <= free:
                parts[group], room[part] = part, free - rows[group]
                break
    return parts[group_of_row]


def split_strata(strata: Floats, seed: int, sizes: Sizes = SIZES) -> Ints:
    """Each row's part, at random and with each stratum in proportion. NaN goes to training."""
    order = np.random.default_rng(seed).permutation(np.flatnonzero(~np.isnan(strata)))
    order = order[np.argsort(strata[order], kind="stable")]
    # Dealt out like cards, so that small strata are not all rounded the same way.
    share = sizes[VAL] + sizes[TEST]
    held_out = _dealt(order, share)
    parts = np.full(len(strata), TRAIN)
    parts[held_out] = VAL
    parts[_dealt(held_out, sizes[TEST] / (share or 1))] = TEST
    return parts


def split_groups_by_stratum(
    keys: Sequence[object], strata: Floats, seed: int, sizes: Sizes = SIZES
) -> Ints:
    """As ``split_groups`` within each stratum. A group of several strata is in its lowest."""
    groups = _numbered(keys)
    of_group = _lowest(groups, strata)[groups]
    parts = np.full(len(strata), TRAIN)
    labelled = ~np.isnan(strata)
    for stratum in np.unique(of_group[labelled]):
        # What rounding took from the strata so far is made up for in this one.
        so_far, rows = labelled & (of_group <= stratum), of_group == stratum
        room = {p: round(sizes[p] * so_far.sum()) - sum(parts[so_far] == p) for p in (TEST, VAL)}
        parts[rows] = _fill(groups[rows], labelled[rows], seed, room)
    return parts


def split_by_time(keys: Sequence[object], times: Floats, sizes: Sizes = SIZES) -> Ints:
    """The oldest rows train and the newest test. Those of one time stay together, as do those of
    one key, at its first time. NaN goes to training.
    """
    groups = _numbered(keys)
    first = _lowest(groups, times)[groups]
    ordered = np.sort(first[~np.isnan(times)])
    # Rows of one time go where the middle one of them falls.
    ranks = np.searchsorted(ordered, first, "left") + np.searchsorted(ordered, first, "right")
    parts = np.digitize(ranks / (2 * len(ordered)), np.cumsum(sizes)[:2])
    return np.where(first > ordered[0], parts, TRAIN)


def deal_folds(keys: Sequence[object], strata: Floats, seed: int, folds: int) -> Ints:
    """Each row's fold. Largest first, a group goes where its stratum has the fewest rows so far."""
    groups = _numbered(keys)
    rows = np.bincount(groups, weights=~np.isnan(strata))
    _, stratum = np.unique(_lowest(groups, strata), return_inverse=True)
    filled, fold_of = np.zeros((stratum.max() + 1, folds)), np.zeros(len(rows), int)
    order = np.random.default_rng(seed).permutation(len(rows))
    for group in order[np.argsort(-rows[order], kind="stable")]:
        fold_of[group] = np.lexsort([filled.sum(0), filled[stratum[group]]])[0]
        filled[stratum[group], fold_of[group]] += rows[group]
    return fold_of[groups]


def _numbered(keys: Sequence[object]) -> Ints:
    return np.unique(np.array(keys, dtype=object), return_inverse=True)[1]


def _lowest(groups: Ints, values: Floats) -> Floats:
    lowest = np.full(groups.max() + 1, np.nan)
    np.fmin.at(lowest, groups, values)
    return lowest


def _dealt(rows: Ints, share: float) -> Ints:
    """This share of the rows, evenly spaced."""
    due = np.floor(np.arange(len(rows) + 1) * share + 1e-9)
    return rows[np.diff(due) > 0]
