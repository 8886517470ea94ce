"""Sharing a kernel's work among threads, within torch's thread budget."""

import threading
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
import numpy as np
import torch

from hopcut._graphs.arrays import Ints
from hopcut._jit import compiled
from hopcut._ops.pairs import Pairs

# Below this many (node, channel) cells, waking a thread costs more than it saves.
CELLS_PER_THREAD = 8192

# Where numba finds no OpenMP, its pool aborts the process if two callers enter it at once.
_POOL = threading.Lock()


def cut_between_graphs(pairs: Pairs, width: int) -> Ints:
    """The bounds of node ranges of about equal size, one range for each thread."""
    node_starts: Ints = pairs.node_starts.numpy()
    nodes = int(node_starts[-1])
    parts = min(_budget(), len(node_starts) - 1, nodes * width // CELLS_PER_THREAD)
    if parts < 2:
        return np.array([0, nodes])
    return node_starts[np.searchsorted(node_starts, np.arange(parts + 1) * nodes // parts)]


def cut_evenly(rows: int, width: int) -> Ints:
    """As ``cut_between_graphs``, for rows that do not depend on each other."""
    parts = max(1, min(_budget(), rows, rows * width // CELLS_PER_THREAD))
    return np.arange(parts + 1) * rows // parts


def threaded(function: Callable[..., None]) -> Callable[..., None]:
    """Compile ``function(cuts, ...)``, whose ``prange`` runs over the ranges between ``cuts``.

    One range never touches numba's pool, which a forked process must not use.
    """
    twin = FunctionType(function.__code__, function.__globals__)
    # numba's cache goes by name, and would mistake one variant for the other.
    twin.__qualname__ += "_parallel"
    serial, parallel = compiled()(function), compiled(parallel=True)(twin)

    def run(cuts: Ints, *arguments: Any) -> None:
        if len(cuts) == 2:
            serial(cuts, *arguments)
            return
        with _POOL:
            torch_threads = torch.get_num_threads()
            numba.set_num_threads(_budget())
            # Starting numba's pool resets the OpenMP thread count, which torch shares.
            if torch.get_num_threads() != torch_threads:
                torch.set_num_threads(torch_threads)
            parallel(cuts, *arguments)

    return run


def _budget() -> int:
    return min(torch.get_num_threads(), int(numba.config.NUMBA_NUM_THREADS))
