"""SAGNN's cut (definition 1): edges of highest betweenness go until there are enough blocks."""

import numpy as np
from numpy.typing import NDArray

from hopcut._graphs.arrays import Floats, Ints, Numbers, starts_of, unsigned
from hopcut._graphs.graphs import Graphs
from hopcut._jit import compiled
from hopcut._structure.walks import return_probabilities

TIE = 1e-9
"""Betweenness within this relative distance of the highest counts as tied with it."""


def find_blocks(graphs: Graphs, blocks: int, ties: str) -> Ints:
    """Each node's block, numbered from 0 within its graph.

    With ``all`` every tied edge goes at once, which may give more blocks than were asked for. With
    ``first``, the published rule, only the lowest-numbered goes, so numbering changes the cut.
    """
    adjacency = unsigned(graphs.edge_starts), unsigned(graphs.neighbours)
    return _cut_each(graphs.node_starts, *adjacency, blocks, ties == "all")


def cut_encoding(graphs: Graphs, block: Ints, steps: int, exact: bool) -> Numbers:
    """``[nodes, steps]``: return probabilities in the subgraph that each node's block induces."""
    targets = graphs.targets
    inside = block[targets] == block[graphs.neighbours]
    starts = starts_of(np.bincount(targets[inside], minlength=graphs.node_count))
    return return_probabilities(graphs.node_starts, starts, graphs.neighbours[inside], steps, exact)


@compiled()
def _cut_each(
    node_starts: Ints, edge_starts: Ints, neighbours: Ints, blocks: int, all_ties: bool
) -> Ints:
    block = np.empty(node_starts[-1], np.int32)
    for graph in range(len(node_starts) - 1):
        first, stop = node_starts[graph], node_starts[graph + 1]
        starts = edge_starts[first : stop + 1] - edge_starts[first]
        local = neighbours[edge_starts[first] : edge_starts[stop]] - np.uint32(first)
        _cut(starts, local, blocks, all_ties, block[first:stop])
    return block


@compiled()
def _cut(starts: Ints, neighbours: Ints, blocks: int, all_ties: bool, block: Ints) -> None:
    size = len(block)
    # Edges are sorted by both ends, so reverse edges come up in the order in which they are stored.
    reverse, cursor = np.empty(len(neighbours), np.uint64), starts.copy()
    for edge in range(len(neighbours)):
        reverse[edge] = cursor[neighbours[edge]]
        cursor[neighbours[edge]] += 1
    present, scores = np.ones(len(neighbours), np.bool_), np.zeros(len(neighbours))
    stale = np.ones(size, np.bool_)
    while _label_components(starts, neighbours, present, block) < min(blocks, size):
        _update_betweenness(starts, neighbours, present, stale, scores)
        highest = scores.max()
        touched = np.zeros(size, np.bool_)
        for edge in range(len(neighbours)):
            if max(scores[edge], scores[reverse[edge]]) >= highest * (1 - TIE):
                present[edge] = present[reverse[edge]] = False
                touched[block[neighbours[edge]]] = True
                if not all_ties:
                    break
        stale = touched[block]


@compiled()
def _label_components(
    starts: Ints, neighbours: Ints, present: NDArray[np.bool_], block: Ints
) -> int:
    block[:], count = -1, 0
    stack = np.empty(len(block), np.uint32)
    for root in range(len(block)):
        if block[root] >= 0:
            continue
        stack[0], block[root], height = root, count, 1
        while height:
            height -= 1
            node = stack[height]
            for edge in range(starts[node], starts[node + 1]):
                if present[edge] and block[neighbours[edge]] < 0:
                    stack[height], block[neighbours[edge]] = neighbours[edge], count
                    height += 1
        count += 1
    return count


@compiled()
def _update_betweenness(
    starts: Ints,
    neighbours: Ints,
    present: NDArray[np.bool_],
    stale: NDArray[np.bool_],
    scores: Floats,
) -> None:
    """Brandes' algorithm on the ``stale`` nodes, which make up whole components.

    An edge's score is the number of shortest paths that use it in its direction, each path
    weighted by one over the number of its equals.
    """
    size, one = len(stale), np.uint32(1)
    for node in range(size):
        if stale[node]:
            scores[starts[node] : starts[node + 1]] = 0
    distance, paths, share = np.full(size, -1), np.zeros(size), np.zeros(size)
    queue = np.empty(size, np.uint32)
    tails, onward = np.empty(len(neighbours), np.uint32), np.empty(len(neighbours), np.uint64)
    for root in range(size):
        if not stale[root]:
            continue
        queue[0], distance[root], paths[root], head, reached, used = root, 0, 1, 0, 1, 0
        while head < reached:
            node = queue[head]
            head += 1
            for edge in range(starts[node], starts[node + one]):
                other = neighbours[edge]
                if not present[edge]:
                    continue
                if distance[other] < 0:
                    queue[reached], distance[other] = other, distance[node] + 1
                    reached += 1
                if distance[other] > distance[node]:
                    paths[other] += paths[node]
                    tails[used], onward[used] = node, edge
                    used += 1
        for at in range(used - 1, -1, -1):
            node, edge = tails[at], onward[at]
            other = neighbours[edge]
            flow = paths[node] / paths[other] * (1 + share[other])
            scores[edge] += flow
            share[node] += flow
        for node in queue[:reached]:
            distance[node], paths[node], share[node] = -1, 0, 0
