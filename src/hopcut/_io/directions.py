"""Edges count in both directions, so what differs between the two is lost."""

import numpy as np

from hopcut._graphs.arrays import Ints
from hopcut._graphs.graphs import Attributes

ONE_IS_KEPT = "some edges have other features in their other direction or copy; the first counts"


def copies_differ(ends: Ints, edges: Attributes) -> bool:
    if not any(edges.columns) or not len(ends):
        return False
    low, high = np.sort(ends.astype(np.int64), axis=1).T
    _, first, copy_of = np.unique(low * (high.max() + 1) + high, True, True)
    return any((part != part[first[copy_of]]).any() for part in (edges.types, edges.values))
