"""Sharing the graphs of a collection out among threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from hopcut._graphs.graphs import Graphs

Result = TypeVar("Result")

BLOCK_NODES = 8192


def map_blocks(work: Callable[[int, int], Result], graphs: Graphs, threads: int) -> list[Result]:
    """Call ``work(first, stop)`` on node ranges that cover whole graphs, in order.

    The ranges do not depend on ``threads``, so neither does any result. The threads are Python's
    and end with the call: numba's own pool would not survive a fork into a data loader's worker.
    """
    starts = graphs.node_starts
    cuts = starts[np.searchsorted(starts, np.arange(BLOCK_NODES, starts[-1], BLOCK_NODES))]
    stops = np.unique(np.append(cuts, starts[-1])).tolist()
    firsts = [0, *stops[:-1]]
    if threads == 1 or len(stops) == 1:
        return list(map(work, firsts, stops))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, firsts, stops))
