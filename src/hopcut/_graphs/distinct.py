"""Rows that repeat, stored once. A network embeds the few distinct rows and indexes them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from hopcut._graphs.arrays import Ints
from hopcut._jit import compiled


@dataclass(frozen=True)
class DistinctRows:
    """Stands for the array ``rows[index]``."""

    rows: Ints
    """int32 ``[distinct, columns]``"""
    index: Ints
    """int32, any shape"""

    @classmethod
    def of(cls, array: Ints) -> Self:
        """Compress ``[..., columns]``."""
        leading = array.shape[:-1]
        flat = array.reshape(int(np.prod(leading)), array.shape[-1])
        first, index = _first_occurrences(flat)
        return cls(flat[first], index.reshape(leading))

    def take(self, positions: Ints) -> "DistinctRows":
        """Select along the index's last axis, and keep only the rows still in use."""
        used = DistinctRows.of(np.take(self.index, positions, axis=-1)[..., None])
        return DistinctRows(self.rows[used.rows[:, 0]], used.index)


@compiled()
def _first_occurrences(rows: Ints) -> tuple[Ints, Ints]:
    """Each distinct row's first position, and each row's number among the distinct ones.

    A hash table, because ``np.unique(axis=0)`` sorts and costs more than the features themselves.
    """
    count, columns = rows.shape
    size = 2
    while size < 2 * count:
        size *= 2
    table = np.full(size, -1, np.int32)
    first = np.empty(count, np.int32)
    index = np.empty(count, np.int32)
    found = 0
    for row in range(count):
        digest = np.uint64(0)
        for column in range(columns):
            digest = (digest + np.uint64(rows[row, column])) * np.uint64(0x9E3779B97F4A7C15)
        slot = np.int64(digest >> np.uint64(32)) & (size - 1)
        while table[slot] >= 0:
            other, same = first[table[slot]], True
            for column in range(columns):
                same &= rows[row, column] == rows[other, column]
            if same:
                break
            slot = (slot + 1) & (size - 1)
        if table[slot] < 0:
            table[slot], first[found] = found, row
            found += 1
        index[row] = table[slot]
    return first[:found], index
