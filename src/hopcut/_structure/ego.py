"""SAGNN's ego encoding: return probabilities inside the subgraph induced by each node's ball."""

import numpy as np

from hopcut._graphs.arrays import Ints, Numbers
from hopcut._graphs.graphs import Graphs
from hopcut._jit import compiled
from hopcut._structure.balls import grow_ball
from hopcut._structure.walks import reduced, return_probabilities

CHUNK = 2**16
"""Ego nets are written out about this many nodes or edges at a time."""


def ego_encoding(graphs: Graphs, radius: int, steps: int, pooling: str, exact: bool) -> Numbers:
    """``[nodes, steps + 1]``: a sum of return probabilities, and last the number of its terms.

    ``own`` gives v the sum over u ∈ Ego(v) of p^Ego(v)(u), as the paper's program does.
    ``containing`` gives it the sum of p^Ego(u)(v), as the paper's footnote says.
    """
    out = np.zeros((graphs.node_count, steps + 1), np.int64 if exact else np.float64)
    position, root = np.full(graphs.node_count, -1), 0
    while root < graphs.node_count:
        members, bounds, *adjacency = _ego_nets(
            root, graphs.edge_starts, graphs.neighbours, radius, position
        )
        roots = np.repeat(root + np.arange(len(bounds) - 1), np.diff(bounds))
        returns = return_probabilities(bounds, adjacency[0], adjacency[1], steps, exact)
        _pool(roots if pooling == "own" else members, returns, out)
        root += len(bounds) - 1
    result: Numbers = reduced(out)
    return result


@compiled()
def _ego_nets(
    root: int, edge_starts: Ints, neighbours: Ints, radius: int, position: Ints
) -> tuple[Ints, Ints, Ints, Ints]:
    """Ego nets from ``root`` on, side by side: members, node_starts, edge_starts, neighbours."""
    members = np.empty(CHUNK + len(position), np.int64)
    bounds, starts = np.zeros(CHUNK + 1, np.int64), np.zeros(len(members) + 1, np.int64)
    inner = np.empty(CHUNK + len(neighbours) + 1, np.int32)
    nets = edges = 0
    while root + nets < len(position) and max(bounds[nets], edges) < CHUNK:
        first = bounds[nets]
        size = grow_ball(root + nets, radius, edge_starts, neighbours, position, members[first:])
        for at in range(first, first + size):
            for edge in range(edge_starts[members[at]], edge_starts[members[at] + 1]):
                other = position[neighbours[edge]]
                inner[edges] = first + other
                edges += other >= 0
            starts[at + 1] = edges
        for at in range(first, first + size):
            position[members[at]] = -1
        nets += 1
        bounds[nets] = first + size
    return members[: bounds[nets]], bounds[: nets + 1], starts[: bounds[nets] + 1], inner[:edges]


@compiled()
def _pool(owners: Ints, returns: Numbers, out: Numbers) -> None:
    for row in range(len(owners)):
        owner = owners[row]
        for step in range(returns.shape[1]):
            out[owner, step] += returns[row, step]
        out[owner, -1] += 1
