"""The search behind ``hops``: on bit sets for small graphs, and sparse for all others.

Both append rows (hop, source, paths) to ``found``, each hop's in the order of their nodes, and
write each neighbourhood's size to ``lengths``. Walk counts saturate at every step, which is exact
for min(W_k, cap).
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from hopcut._graphs.arrays import Ints
from hopcut._jit import compiled

WORD = 64


@compiled()
def search(
    node_starts: Ints,
    edge_starts: Ints,
    neighbours: Ints,
    shortest: bool,
    max_paths: int,
    lengths: Ints,
) -> Ints:
    """The rows of the graphs that lie between ``node_starts``."""
    found, count = np.empty((24 * (node_starts[-1] - node_starts[0]), 3), np.int32), 0
    for graph in range(len(node_starts) - 1):
        first, stop = node_starts[graph], node_starts[graph + 1]
        starts = edge_starts[first : stop + 1] - edge_starts[first]
        local = neighbours[edge_starts[first] : edge_starts[stop]] - np.uint32(first)
        inputs = first, starts, local, shortest, max_paths, lengths
        if stop - first <= WORD and max_paths < 2**14:  # two counts must add up within int16
            found, count = _search_small(*inputs, found, count)
        else:
            found, count = _search_sparse(*inputs, found, count)
    return found[:count]


@compiled()
def with_room(found: Ints, count: int, more: int) -> Ints:
    if count + more <= len(found):
        return found
    return np.concatenate((found[:count], np.empty((max(count, more), 3), np.int32)))


@compiled()
def _search_small(
    first: int,
    starts: Ints,
    neighbours: Ints,
    shortest: bool,
    max_paths: int,
    lengths: Ints,
    found: Ints,
    count: int,
) -> tuple[Ints, int]:
    """W_(k+1) = A W_k on whole rows, with one word per node for the places where W is not 0.

    The sparse search spends most of its time on a molecule in mispredicted branches.
    """
    size, one, cap = len(starts) - 1, np.uint64(1), np.int16(max_paths)
    targets = np.empty(len(neighbours), np.uint32)
    walks, longer = np.zeros((size, WORD), np.int16), np.empty((size, WORD), np.int16)
    closed = np.empty(size, np.uint64)
    for node in range(size):
        targets[starts[node] : starts[node + 1]] = node
        walks[node, node], closed[node] = 1, one << np.uint64(node)
    reached, further = closed.copy(), closed.copy()
    for hop in range(len(lengths)):
        found = with_room(found, count, size * size)
        longer[:], further[:] = 0, 0
        for edge in range(len(neighbours)):
            node, other = targets[edge], neighbours[edge]
            further[node] |= reached[other]
            for column in range(WORD):
                total = np.int16(longer[node, column] + walks[other, column])
                longer[node, column] = min(total, cap)
        walks, longer, reached, further = longer, walks, further, reached
        for node in range(size):
            members, before = reached[node] & ~closed[node], count
            if shortest:
                closed[node] |= members
            while members:
                other, row = trailing_zeros(members), np.uint64(count)
                found[row, 0], found[row, 2] = hop, walks[node, other]
                found[row, 1] = first + np.int64(other)
                members &= members - one
                count += 1
            lengths[hop, first + node] = count - before
    return found, count


@compiled()
def _search_sparse(
    first: int,
    starts: Ints,
    neighbours: Ints,
    shortest: bool,
    max_paths: int,
    lengths: Ints,
    found: Ints,
    count: int,
) -> tuple[Ints, int]:
    """Spread walk counts outwards from each node, touching only what they reach."""
    size = len(starts) - 1
    front, front_walks = np.empty(size, np.uint32), np.empty(size, np.int64)
    reached = np.empty(size + 1, np.uint32)
    walks, closed_for = np.zeros(size, np.int64), np.full(size, -1, np.int64)
    for node in range(size):
        front[0], front_walks[0], front_size = node, 1, 1
        if shortest:
            closed_for[node] = node
        for hop in range(len(lengths)):
            reached_size = 0
            for position in range(front_size):
                origin, arriving = front[position], front_walks[position]
                for edge in range(starts[origin], starts[origin + np.uint32(1)]):
                    other = neighbours[edge]
                    # No branch here: it would be mispredicted half of the time.
                    is_open = closed_for[other] != node
                    reached[reached_size] = other
                    reached_size += is_open & (walks[other] == 0)
                    walks[other] = min(walks[other] + is_open * arriving, max_paths)
            front_size, before = reached_size, count
            found = with_room(found, count, front_size)
            for position in range(front_size):
                other = reached[position]
                front[position], front_walks[position] = other, walks[other]
                found[count, 0], found[count, 1], found[count, 2] = hop, first + other, walks[other]
                count += other != node
                walks[other] = 0
                if shortest:
                    closed_for[other] = node
            lengths[hop, first + node] = count - before
    return found, count
