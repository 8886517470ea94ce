"""The substructure encodings that a network's settings call for."""

from dataclasses import dataclass

import numpy as np

from hopcut._graphs.arrays import Ints, Numbers
from hopcut._graphs.graphs import Graphs
from hopcut._jit import compiled
from hopcut._settings.network import NetworkSettings
from hopcut._structure import rings
from hopcut._structure.blocks import map_blocks
from hopcut._structure.cut import cut_encoding, find_blocks
from hopcut._structure.ego import ego_encoding
from hopcut._structure.hops import Hops
from hopcut._structure.walks import return_probabilities

MARKS = 2 * (rings.LONG + 1)
"""A pair's mark is twice the length of the ring it shares, plus 1 if it lies in one cut block."""


@dataclass(frozen=True)
class Encodings:
    nodes: dict[str, Numbers]
    """``[nodes, columns]`` each, named as by ``encoding_columns``"""
    block: Ints
    """int32 ``[nodes]``, 0 without a cut"""
    shared_rings: Ints
    """As ``Rings.shared``"""

    def marks(self, hops: Hops) -> Ints:
        """int8 ``[entries]``"""
        return _marks(hops.starts, hops.sources, self.block, self.shared_rings)


def encoding_columns(settings: NetworkSettings) -> dict[str, int]:
    columns = {
        "global": settings.global_steps,
        "ego": settings.ego_steps + 1,
        "cut": settings.cut_steps,
        "ring": rings.COLUMNS,
    }
    return {name: count for name, count in columns.items() if getattr(settings, f"{name}_encoding")}


def find_encodings(
    graphs: Graphs, settings: NetworkSettings, threads: int = 1, exact: bool = False
) -> Encodings:
    """In float32, or if ``exact`` as whole numbers that are equal when the true values are."""

    def block(first: int, stop: int) -> Encodings:
        found = _encode(graphs.between(first, stop), settings, exact)
        found.shared_rings[:, :2] += first
        return found

    parts = map_blocks(block, graphs, threads)
    return Encodings(
        {name: np.concatenate([part.nodes[name] for part in parts]) for name in parts[0].nodes},
        np.concatenate([part.block for part in parts]),
        np.concatenate([part.shared_rings for part in parts]),
    )


def _encode(graphs: Graphs, settings: NetworkSettings, exact: bool) -> Encodings:
    nodes: dict[str, Numbers] = {}
    block: Ints = np.zeros(graphs.node_count, np.int32)
    shared: Ints = np.empty((0, 3), np.int32)
    if settings.global_encoding:
        nodes["global"] = return_probabilities(
            graphs.node_starts, graphs.edge_starts, graphs.neighbours, settings.global_steps, exact
        )
    if settings.ego_encoding:
        nodes["ego"] = ego_encoding(
            graphs, settings.ego_radius, settings.ego_steps, settings.ego_pooling, exact
        )
    if settings.cut_encoding:
        block = find_blocks(graphs, settings.cut_blocks, settings.cut_ties)
        nodes["cut"] = cut_encoding(graphs, block, settings.cut_steps, exact)
    if settings.ring_encoding:
        found = rings.find_rings(graphs)
        nodes["ring"], shared = found.counts, found.shared
    kind = np.int64 if exact else np.float32
    return Encodings({name: array.astype(kind) for name, array in nodes.items()}, block, shared)


@compiled()
def _marks(starts: Ints, sources: Ints, block: Ints, shared_rings: Ints) -> Ints:
    marks, ring = np.empty(len(sources), np.int8), np.zeros(len(block), np.int8)
    stop = 0
    for node in range(len(block)):
        first = stop
        while stop < len(shared_rings) and shared_rings[stop, 0] == node:
            ring[shared_rings[stop, 1]] = shared_rings[stop, 2]
            stop += 1
        for hop in range(len(starts)):
            for entry in range(starts[hop, node], starts[hop, node + 1]):
                marks[entry] = 2 * ring[sources[entry]] + (block[sources[entry]] == block[node])
        for row in range(first, stop):
            ring[shared_rings[row, 1]] = 0
    return marks
