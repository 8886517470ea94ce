"""Rings: the shortest cycles through each edge.

Unlike a cycle basis, these do not depend on numbering. From a node, the search for the way round
to its neighbour goes level by level, and gives up rather than pass ``REACH`` nodes.
"""

from dataclasses import dataclass

import numpy as np

from hopcut._graphs.arrays import Ints
from hopcut._graphs.graphs import Graphs
from hopcut._jit import compiled
from hopcut._structure.search import with_room

REACH = 128
LONG = 10
"""Longer rings are counted with those of this length."""
COLUMNS = LONG - 1


@dataclass(frozen=True)
class Rings:
    counts: Ints
    """``[nodes, COLUMNS]``: a node's edges with rings of 3 ... ``LONG``, and its longest ring"""
    shared: Ints
    """``[pairs, 3]`` by node: (node, another on one of its rings, the shortest such ring)"""


def find_rings(graphs: Graphs) -> Rings:
    return Rings(*_rings(graphs.edge_starts, graphs.neighbours))


@compiled()
def _rings(edge_starts: Ints, neighbours: Ints) -> tuple[Ints, Ints]:
    size = len(edge_starts) - 1
    counts = np.zeros((size, COLUMNS), np.int32)
    shared, total = np.empty((4 * size, 3), np.int32), 0
    distance, queue = np.full(size, -1), np.empty(REACH + 1, np.int64)
    on_ring, row_of = np.full(size, -1), np.full(size, -1)
    for node in range(size):
        first_row = total
        for edge in range(edge_starts[node], edge_starts[node + 1]):
            goal = neighbours[edge]
            length, seen = _way_round(node, goal, edge_starts, neighbours, distance, queue)
            if length:
                counts[node, min(length, LONG) - 3] += 1
                counts[node, -1] = max(counts[node, -1], length)
                shared = with_room(shared, total, seen + 1)
                # Backwards from the goal, so that a member is marked before its turn comes.
                queue[seen], distance[goal], on_ring[goal] = goal, length - 1, edge
                seen += 1
                for member in queue[1:seen][::-1]:
                    if on_ring[member] != edge:
                        continue
                    for other in neighbours[edge_starts[member] : edge_starts[member + 1]]:
                        if distance[other] == distance[member] - 1:
                            on_ring[other] = edge
                    if row_of[member] < first_row:
                        shared[total, 0], shared[total, 1], shared[total, 2] = node, member, LONG
                        row_of[member] = total
                        total += 1
                    shared[row_of[member], 2] = min(shared[row_of[member], 2], length)
            for member in queue[:seen]:
                distance[member] = -1
    return counts, shared[:total]


@compiled()
def _way_round(
    root: int, goal: int, edge_starts: Ints, neighbours: Ints, distance: Ints, queue: Ints
) -> tuple[int, int]:
    """The ring's length or 0, and the number of nodes in ``queue``, whose distances are now set."""
    queue[0], distance[root], head, seen = root, 0, 0, 1
    if not 1 < edge_starts[goal + 1] - edge_starts[goal] <= REACH:
        return 0, seen
    while head < seen:
        level_end = seen
        for at in range(head, level_end):
            for edge in range(edge_starts[queue[at]], edge_starts[queue[at] + 1]):
                other = neighbours[edge]
                if distance[other] < 0 and other != goal:
                    if seen == REACH:
                        return 0, seen
                    queue[seen], distance[other] = other, distance[queue[at]] + 1
                    seen += 1
        head = level_end
        for edge in range(edge_starts[goal], edge_starts[goal + 1]):
            if distance[neighbours[edge]] > 0:
                return distance[neighbours[edge]] + 2, seen
    return 0, seen
