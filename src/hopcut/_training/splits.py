"""Dividing rows into training, validation and test parts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hopcut._graphs.arrays import Floats, Ints

PARTS = ("train", "val", "test")
TRAIN, VAL, TEST = range(3)
HELD_OUT = 0.1
"""The share of the labelled rows that validation and test each get"""


def split_groups(keys: Sequence[str], labelled: NDArray[np.bool_], seed: int) -> Ints:
    """Each row's part. Rows with one key stay together, and the order of the rows has no say.

    In seeded random order a group goes to test if it fits there, else to validation if it fits
    there, else to training.
    """
    _, group_of_row = np.unique(np.array(keys, dtype=object), return_inverse=True)
    sizes = np.bincount(group_of_row, weights=labelled)
    room = dict.fromkeys((TEST, VAL), round(HELD_OUT * labelled.sum()))
    parts = np.full(len(sizes), TRAIN)
    for group in np.random.default_rng(seed).permutation(len(sizes)):
        for part, free in room.items():
            if 0 < sizes[group] <= free:
                parts[group], room[part] = part, free - sizes[group]
                break
    return parts[group_of_row]


def split_strata(strata: Floats, seed: int) -> Ints:
    """Each row's part, at random and with each stratum in proportion. NaN goes to training."""
    order = np.random.default_rng(seed).permutation(np.flatnonzero(~np.isnan(strata)))
    order = order[np.argsort(strata[order], kind="stable")]
    # Dealt out like cards, so that small strata are not all rounded the same way.
    place = np.arange(len(order)) % round(1 / HELD_OUT)
    parts = np.full(len(strata), TRAIN)
    parts[order[place == 4]], parts[order[place == 9]] = VAL, TEST
    return parts
