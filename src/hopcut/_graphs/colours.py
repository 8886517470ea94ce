"""Colours are 64-bit hashes, so that those of different graphs can be compared directly.

Equal things always get one colour. Two unequal things do with a probability of about 2⁻⁶⁴.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hopcut._graphs.arrays import Ints, Numbers
from hopcut._graphs.graphs import Attributes

Colours = NDArray[np.uint64]


def blend(first: Numbers, *others: Numbers) -> Colours:
    """The colour of the tuple of the arguments' entries, position by position."""
    colours = _scramble(first.astype(np.uint64))
    for other in others:
        colours = _scramble(colours + other.astype(np.uint64))
    return colours


def of_rows(rows: Numbers) -> Colours:
    return blend(np.zeros(len(rows), np.uint64), *rows.T)


def of_attributes(attributes: Attributes) -> Colours:
    # Adding zero turns -0.0 into 0.0.
    return blend(of_rows(attributes.types), of_rows((attributes.values + 0.0).view(np.int32)))


def of_multisets(colours: Colours, starts: Ints) -> Colours:
    """The colour of each run between ``starts``, whatever its order."""
    totals = np.zeros(len(colours) + 1, np.uint64)
    np.cumsum(_scramble(colours), out=totals[1:])
    return np.diff(totals[starts])


def class_numbers(colours: Colours) -> Ints:
    """Numbers from 0, in the order of first appearance."""
    return pd.factorize(colours)[0]


def class_count(colours: Colours) -> int:
    return len(pd.unique(colours))


def _scramble(x: Colours) -> Colours:
    """One step of SplitMix64 (Steele, Lea and Flood 2014), which is one-to-one."""
    x = x + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        x ^= x >> np.uint64(shift)
        x *= np.uint64(factor)
    x ^= x >> np.uint64(31)
    return x
