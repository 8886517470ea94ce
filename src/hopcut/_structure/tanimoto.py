"""Tanimoto similarity of bit sets: |a ∩ b| / |a ∪ b|."""

from itertools import product
from typing import Any

import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic

from hopcut._graphs.arrays import Floats, Numbers
from hopcut._graphs.profiles import Bits
from hopcut._jit import compiled

BLOCK = 1024


def tanimoto(rows: Bits, columns: Bits) -> Floats:
    """``[rows, columns]``"""
    return _tanimoto(*(np.ascontiguousarray(bits).view(np.uint64) for bits in (rows, columns)))


def nearest_similarity(rows: Bits, known: Bits) -> Floats:
    """``[rows]``: each one's similarity to the most similar of ``known``."""
    nearest = np.zeros(len(rows))
    for row, column in product(range(0, len(rows), BLOCK), range(0, len(known), BLOCK)):
        own = nearest[row : row + BLOCK]
        block = tanimoto(rows[row : row + BLOCK], known[column : column + BLOCK])
        np.maximum(own, block.max(1), out=own)
    return nearest


@intrinsic
def _lowest_bit(_: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.true_bit)

    return word(word), emit


@compiled()
def _set_bits(words: Numbers, bits: Numbers) -> int:
    """List them in ``bits``, and count them."""
    count = 0
    for at in range(len(words)):
        word = words[at]
        while word:
            bits[count] = np.uint64(64 * at) + _lowest_bit(word)
            word &= word - np.uint64(1)
            count += 1
    return count


@compiled()
def _tanimoto(rows: Numbers, columns: Numbers) -> Floats:
    """Few bits are set, so a row adds up, for each of its own, which columns have it too."""
    out, bits = np.empty((len(rows), len(columns))), np.empty(64 * rows.shape[1], np.uint64)
    holders = np.empty((len(bits), min(len(columns), BLOCK)), np.uint8)
    sizes, shared = np.empty(BLOCK, np.int32), np.empty(BLOCK, np.uint16)
    for first in range(0, len(columns), BLOCK):
        holders[:], width = 0, min(BLOCK, len(columns) - first)
        for column in range(width):
            sizes[column] = _set_bits(columns[first + column], bits)
            for bit in bits[: sizes[column]]:
                holders[bit, column] = 1
        for row in range(len(rows)):
            size, shared[:], own = _set_bits(rows[row], bits), 0, out[row, first:]
            for bit in bits[:size]:
                flags = holders[bit]
                for column in range(width):
                    shared[column] += flags[column]
            for column in range(width):
                union = np.int32(size + sizes[column] - shared[column])
                own[column] = shared[column] / max(np.float64(union), 1.0)
    return out
