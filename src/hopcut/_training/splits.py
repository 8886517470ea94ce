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
    keys: Sequence[str], labelled: NDArray[np.bool_], seed: int, sizes: Sizes = SIZES
) -> Ints:
    """Each row's part. Rows with one key stay together, and the order of the rows has no say.

    In seeded random order a group goes to test if it fits there, else to validation if it fits
    there, else to training.
    """
    _, group_of_row = np.unique(np.array(keys, dtype=object), return_inverse=True)
    rows = np.bincount(group_of_row, weights=labelled)
    room = {part: round(sizes[part] * labelled.sum()) for part in (TEST, VAL)}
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


def _dealt(rows: Ints, share: float) -> Ints:
    """This share of the rows, evenly spaced."""
    due = np.floor(np.arange(len(rows) + 1) * share + 1e-9)
    return rows[np.diff(due) > 0]
