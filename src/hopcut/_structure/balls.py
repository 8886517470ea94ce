"""Balls: the nodes within some distance of a root."""

import numpy as np

from hopcut._graphs.arrays import Ints
from hopcut._jit import compiled


@compiled()
def grow_ball(
    root: int, radius: int, edge_starts: Ints, neighbours: Ints, position: Ints, members: Ints
) -> int:
    """List the ball in ``members``, nearest first, and return its size.

    ``position`` must be -1 everywhere. Members get their place in the list; the caller resets them.
    """
    members[0], position[root], head, size = root, 0, 0, 1
    for _ in range(radius):
        level_end = size
        for at in range(head, level_end):
            for edge in range(edge_starts[members[at]], edge_starts[members[at] + 1]):
                other = neighbours[edge]
                if position[other] < 0:
                    members[size], position[other] = other, size
                    size += 1
        head = level_end
        if head == size:
            break
    return size


@compiled()
def ball_total(
    first: int, stop: int, edge_starts: Ints, neighbours: Ints, radius: int, by_edges: bool,
    limit: float,
) -> float:  # fmt: skip
    """Σ_v (|ball(v)| - 1) over one graph, each term times half its members' degrees if
    ``by_edges``. Counting stops as soon as it passes ``limit``.
    """
    starts = edge_starts[first : stop + 1] - edge_starts[first]
    local = (neighbours[edge_starts[first] : edge_starts[stop]] - first).astype(np.int32)
    position, members = np.full(stop - first, -1), np.empty(stop - first, np.int64)
    total = 0.0
    for root in range(stop - first):
        size, degrees = grow_ball(root, radius, starts, local, position, members), 0
        for member in members[:size]:
            position[member] = -1
            degrees += starts[member + 1] - starts[member]
        total += (size - 1) * (degrees / 2 if by_edges else 1)
        if total > limit:
            break
    return total
