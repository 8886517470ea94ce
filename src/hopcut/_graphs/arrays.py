"""Array types, and ragged data as one flat array with the offsets where its runs start."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Numbers = NDArray[Any]
"""Floats, or whole numbers that stand for them exactly"""


def unsigned(indices: Ints) -> Ints:
    """The same memory as unsigned numbers, which spare numba its check for negative indices."""
    return indices.view(f"u{indices.itemsize}")


def starts_of(lengths: ArrayLike) -> Ints:
    """Offsets ``[0, l0, l0 + l1, ...]`` of runs that lie end to end."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spans(starts: Ints, stops: Ints) -> Ints:
    """``range(starts[0], stops[0])``, ``range(starts[1], stops[1])``, ... joined."""
    lengths = stops - starts
    offsets = starts_of(lengths)
    positions: Ints = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)
    return positions
