"""Tanimoto similarity of bit sets: |a ∩ b| / |a ∪ b|."""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from hopcut._graphs.arrays import Floats, Numbers
from hopcut._graphs.profiles import Bits
from hopcut._jit import compiled

BLOCK_CELLS = 2**20


def tanimoto(rows: Bits, columns: Bits) -> Floats:
    """``[rows, columns]``"""
    return _tanimoto(*(np.ascontiguousarray(bits).view(np.uint64) for bits in (rows, columns)))


def nearest_similarity(rows: Bits, known: Bits) -> Floats:
    """``[rows]``: each one's similarity to the most similar of ``known``."""
    step = max(16, BLOCK_CELLS // len(known))
    blocks = [tanimoto(rows[at : at + step], known).max(1) for at in range(0, len(rows), step)]
    return np.concatenate([np.empty(0), *blocks])


@intrinsic
def _ones(_: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, values: builder.ctpop(values[0])


@compiled()
def _shared(a: Numbers, b: Numbers) -> int:
    count = np.uint64(0)
    for word in range(len(a)):
        count += _ones(a[word] & b[word])
    return int(count)


@compiled()
def _tanimoto(rows: Numbers, columns: Numbers) -> Floats:
    out, sizes = np.empty((len(rows), len(columns))), np.empty(len(columns), np.int64)
    for column in range(len(columns)):
        sizes[column] = _shared(columns[column], columns[column])
    for row in range(len(rows)):
        size = _shared(rows[row], rows[row])
        for column in range(len(columns)):
            shared = _shared(rows[row], columns[column])
            out[row, column] = shared / max(size + sizes[column] - shared, 1)
    return out
