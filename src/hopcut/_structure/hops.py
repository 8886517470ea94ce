"""K-hop neighbourhoods and path counts (KP-GNN, definitions 1 and 2).

With W_k the k-th power of the adjacency matrix, node u is in Q_k(v) under the ``gd`` kernel if
W_k[v, u] > 0 and u is not v. Under ``spd`` it must also be in no earlier hop, and W_k[v, u] is
then the number of shortest paths.
"""

from dataclasses import dataclass

import numpy as np

from hopcut._graphs.arrays import Ints, unsigned
from hopcut._graphs.graphs import Graphs, Selection, stacked_starts
from hopcut._jit import compiled
from hopcut._structure.blocks import map_blocks


@dataclass(frozen=True)
class Hops:
    """One entry per (hop, node, neighbour), hop after hop.

    The first hop's entries are the graphs' directed edges, in the same order.
    """

    starts: Ints
    """int64 ``[hops, nodes + 1]``: Q_(k+1)(v) has the entries ``starts[k, v]:starts[k, v + 1]``"""
    sources: Ints
    """int32 ``[entries]`` the neighbour"""
    paths: Ints
    """int32 ``[entries]`` its W_k, capped"""

    def take(self, selection: Selection) -> "Hops":
        starts, sources, entries = selection.lists(self.starts, self.sources)
        return Hops(starts, sources, self.paths[entries])


def find_hops(graphs: Graphs, hops: int, kernel: str, max_paths: int, threads: int = 1) -> Hops:
    lengths = np.zeros((hops, graphs.node_count), np.int64)
    adjacency = unsigned(graphs.edge_starts), unsigned(graphs.neighbours)

    def block(first: int, stop: int) -> tuple[int, Ints]:
        return first, _search(first, stop, *adjacency, kernel == "spd", max_paths, lengths)

    blocks = map_blocks(block, graphs, threads)
    total = lengths.sum()
    found = Hops(stacked_starts(lengths), np.empty(total, np.int32), np.empty(total, np.int32))
    for first, entries in blocks:
        _sort_by_hop(unsigned(entries), found.starts[:, first].copy(), found.sources, found.paths)
    return found


@compiled()
def _search(
    first: int,
    stop: int,
    edge_starts: Ints,
    neighbours: Ints,
    shortest: bool,
    max_paths: int,
    lengths: Ints,
) -> Ints:
    """Spread walk counts outwards from each node in ``first:stop``, touching only what they reach.

    Returns rows (hop, source, paths), node after node, and writes each neighbourhood's size to
    ``lengths``. Counts saturate at every step, which is exact for min(W_k, cap).
    """
    size, hops = stop - first, len(lengths)
    starts = edge_starts[first : stop + 1]
    local_neighbours = neighbours[starts[0] : starts[-1]] - np.uint32(first)
    starts = starts - starts[0]
    front, front_walks = np.empty(size, np.uint32), np.empty(size, np.int64)
    reached = np.empty(size + 1, np.uint32)
    walks, closed_for = np.zeros(size, np.int64), np.full(size, -1, np.int64)
    found, count = np.empty((24 * size, 3), np.int32), 0
    for node in range(size):
        if count + hops * size > len(found):
            found = np.concatenate((found, np.empty((max(count, hops * size), 3), np.int32)))
        front[0], front_walks[0], front_size = node, 1, 1
        if shortest:
            closed_for[node] = node
        for hop in range(hops):
            reached_size = np.uint64(0)
            for position in range(front_size):
                origin, arriving = front[position], front_walks[position]
                for edge in range(starts[origin], starts[origin + np.uint32(1)]):
                    other = local_neighbours[edge]
                    # No branch here: on molecules it would be mispredicted half of the time.
                    is_open = closed_for[other] != node
                    reached[reached_size] = other
                    reached_size += np.uint64(is_open & (walks[other] == 0))
                    walks[other] = min(walks[other] + is_open * arriving, max_paths)
            front_size, before = np.int64(reached_size), count
            for position in range(front_size):
                other = reached[position]
                front[position], front_walks[position] = other, walks[other]
                row = np.uint64(count)
                found[row, 0], found[row, 1], found[row, 2] = hop, first + other, walks[other]
                count += other != node
                walks[other] = 0
                if shortest:
                    closed_for[other] = node
            lengths[hop, first + node] = count - before
    return found[:count]


@compiled()
def _sort_by_hop(entries: Ints, next_free: Ints, sources: Ints, paths: Ints) -> None:
    for row in range(len(entries)):
        hop = entries[row, 0]
        place = np.uint64(next_free[hop])
        sources[place], paths[place] = entries[row, 1], entries[row, 2]
        next_free[hop] += 1
