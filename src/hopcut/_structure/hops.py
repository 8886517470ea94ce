"""K-hop neighbourhoods and path counts (KP-GNN, definitions 1 and 2).

With W_k the k-th power of the adjacency matrix, node u is in Q_k(v) under the ``gd`` kernel if
W_k[v, u] > 0 and u is not v. Under ``spd`` it must also be in no earlier hop, and W_k[v, u] is
then the number of shortest paths.
"""

from dataclasses import dataclass

import numpy as np

from hopcut._graphs.arrays import Ints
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
    """Search twice, to count and then to fill, so that nothing is allocated on a guess."""
    lengths = np.zeros((hops, graphs.node_count), np.int64)
    adjacency = graphs.edge_starts, graphs.neighbours

    def search(*outputs: Ints, fill: bool) -> None:
        def block(first: int, stop: int) -> None:
            _search(first, stop, *adjacency, kernel == "spd", max_paths, fill, *outputs)

        map_blocks(block, graphs, threads)

    nothing = np.empty(0, np.int32)
    search(lengths, nothing, nothing, fill=False)
    total = lengths.sum()
    found = Hops(stacked_starts(lengths), np.empty(total, np.int32), np.empty(total, np.int32))
    search(found.starts, found.sources, found.paths, fill=True)
    return found


@compiled()
def _search(
    first: int,
    stop: int,
    edge_starts: Ints,
    neighbours: Ints,
    shortest: bool,
    max_paths: int,
    fill: bool,
    layout: Ints,
    sources: Ints,
    paths: Ints,
) -> None:
    """Spread walk counts outwards from each node in ``first:stop``, touching only what they reach.

    Without ``fill`` the neighbourhoods' sizes are written to ``layout``; with it, ``layout`` says
    where their entries go. Counts saturate at every step, which is exact for min(W_k, cap).
    """
    size = stop - first
    front, front_walks = np.empty(size, np.int64), np.empty(size, np.int64)
    reached = np.empty(size + 1, np.int64)
    walks = np.zeros(size, np.int64)
    closed_for = np.full(size, -1, np.int64)
    for node in range(first, stop):
        front[0], front_walks[0], front_size = node, 1, 1
        if shortest:
            closed_for[node - first] = node
        for hop in range(len(layout)):
            reached_size = 0
            for position in range(front_size):
                origin = front[position]
                for edge in range(edge_starts[origin], edge_starts[origin + 1]):
                    local = neighbours[edge] - first
                    # No branch here: on molecules it would be mispredicted half of the time.
                    is_open = closed_for[local] != node
                    reached[reached_size] = local
                    reached_size += is_open & (walks[local] == 0)
                    walks[local] = min(walks[local] + is_open * front_walks[position], max_paths)
            front_size = reached_size
            entry = layout[hop, node]
            for position in range(front_size):
                local = reached[position]
                front[position], front_walks[position] = local + first, walks[local]
                walks[local] = 0
                if shortest:
                    closed_for[local] = node
                if local + first != node:
                    if fill:
                        sources[entry], paths[entry] = local + first, front_walks[position]
                    entry += 1
            if not fill:
                layout[hop, node] = entry
