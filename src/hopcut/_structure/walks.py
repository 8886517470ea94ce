"""Return probabilities of random walks (SAGNN, equation 3), as floats or exactly.

Exact values are fractions modulo a prime: equal fractions give equal numbers, in whatever order
they were summed.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from hopcut._graphs.arrays import Ints, Numbers, unsigned
from hopcut._jit import compiled
from hopcut._lanes import SHORT_ROW, load_row, store_row

PRIME = 2**31 - 1
TOGETHER = SHORT_ROW
"""Walks that share a pass over the edges, one in each vector lane"""


def return_probabilities(
    node_starts: Ints, edge_starts: Ints, neighbours: Ints, steps: int, exact: bool
) -> Numbers:
    """``[nodes, steps]`` for the graphs between ``node_starts``, which may be any run of a larger
    collection. Column s holds (P^(s+1))[v, v] for P = D⁻¹A; an isolated node has zeros.
    """
    degrees = np.diff(edge_starts[node_starts[0] : node_starts[-1] + 1]).clip(min=1)
    inverses: Numbers = 1 / degrees
    if exact:
        distinct, position = np.unique(degrees, return_inverse=True)
        inverses = np.array([pow(int(d), -1, PRIME) for d in distinct], np.int64)[position]
    return _returns(node_starts, unsigned(edge_starts), unsigned(neighbours), inverses, steps)


def reduced(value: Any) -> Any:
    """Whole numbers modulo the prime; floats as they are."""
    return value % PRIME if value.dtype.kind == "i" else value


@overload(reduced, strict=False, jit_options={"forceinline": True})
def _by_type(value: Any) -> Callable[[Any], Any]:
    is_whole = getattr(value, "dtype", value) in types.integer_domain
    return (lambda value: value % PRIME) if is_whole else (lambda value: value)


@compiled()
def _returns(
    node_starts: Ints, edge_starts: Ints, neighbours: Ints, inverses: Numbers, steps: int
) -> Numbers:
    """With y_a = P^a e_v, a walk's reversibility gives (P^(a+b))[v, v] = Σ_w d_w y_a y_b / d_v.

    So half the steps are enough.
    """
    out = np.zeros((len(inverses), steps), inverses.dtype)
    largest = np.diff(node_starts).max() if len(node_starts) > 1 else 0
    now = np.empty((largest, TOGETHER), inverses.dtype)
    following, sums = np.empty_like(now), np.zeros((3, TOGETHER), inverses.dtype)
    found = np.empty((steps + 1, TOGETHER), inverses.dtype)
    for graph in range(len(node_starts) - 1):
        first, size = node_starts[graph], node_starts[graph + 1] - node_starts[graph]
        offset = first - node_starts[0]
        for origin in range(0, size, TOGETHER):
            count = min(TOGETHER, size - origin)
            now[:size] = 0
            for lane in range(count):
                now[origin + lane, lane] = 1
            for step in range(0, steps, 2):
                _step(first, size, edge_starts, neighbours, inverses[offset:], now, following, sums)
                now, following = following, now
                store_row(found, step, load_row(sums, 0))
                store_row(found, step + 1, load_row(sums, 1))
            for lane in range(count):
                node = offset + origin + lane
                for step in range(steps):
                    out[node, step] = reduced(reduced(found[step, lane]) * inverses[node])
    return out


@compiled(forceinline=True)
def _step(
    first: int,
    size: int,
    edge_starts: Ints,
    neighbours: Ints,
    inverses: Numbers,
    now: Numbers,
    following: Numbers,
    sums: Numbers,
) -> None:
    """following = P now; sums[0] = Σ d now following; sums[1] = Σ d following². Row 2 is zero."""
    zero = even = odd = load_row(sums, 2)
    for node in range(size):
        total = zero
        for edge in range(edge_starts[first + node], edge_starts[first + node + 1]):
            total += load_row(now, neighbours[edge] - np.uint64(first))
        total = reduced(total)
        mean = reduced(total * inverses[node])
        store_row(following, node, mean)
        odd += reduced(total * load_row(now, node))
        even += reduced(total * mean)
    store_row(sums, 0, odd)
    store_row(sums, 1, even)
