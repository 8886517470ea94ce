"""K-hop neighbourhoods and path counts (KP-GNN, definitions 1 and 2).

With W_k the k-th power of the adjacency matrix, node u is in Q_k(v) under the ``gd`` kernel if
W_k[v, u] > 0 and u is not v. Under ``spd`` it must also be in no earlier hop, and W_k[v, u] is
then the number of shortest paths.
"""

from dataclasses import dataclass

import numpy as np

from hopcut._graphs.arrays import Ints, unsigned
from hopcut._graphs.graphs import Graphs, stacked_starts
from hopcut._jit import compiled
from hopcut._structure.blocks import map_blocks
from hopcut._structure.search import search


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

    @property
    def hop_of_entry(self) -> Ints:
        """int32 ``[entries]``, from 0"""
        lengths = self.starts[:, -1] - self.starts[:, 0]
        return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)


def find_hops(graphs: Graphs, hops: int, kernel: str, max_paths: int, threads: int = 1) -> Hops:
    lengths = np.zeros((hops, graphs.node_count), np.int64)
    adjacency = unsigned(graphs.edge_starts), unsigned(graphs.neighbours)

    def block(first: int, stop: int) -> tuple[int, Ints]:
        low, high = np.searchsorted(graphs.node_starts, [first, stop])
        bounds = graphs.node_starts[low : high + 1]
        return first, search(bounds, *adjacency, kernel == "spd", max_paths, lengths)

    blocks = map_blocks(block, graphs, threads)
    total = lengths.sum()
    found = Hops(stacked_starts(lengths), np.empty(total, np.int32), np.empty(total, np.int32))
    for first, entries in blocks:
        _sort_by_hop(unsigned(entries), found.starts[:, first].copy(), found.sources, found.paths)
    return found


@compiled()
def _sort_by_hop(entries: Ints, next_free: Ints, sources: Ints, paths: Ints) -> None:
    for row in range(len(entries)):
        hop = entries[row, 0]
        place = np.uint64(next_free[hop])
        sources[place], paths[place] = entries[row, 1], entries[row, 2]
        next_free[hop] += 1
