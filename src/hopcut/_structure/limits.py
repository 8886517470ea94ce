"""Which graphs are too large for their features, found before anything is allocated for them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hopcut._graphs.arrays import Floats
from hopcut._graphs.graphs import Graphs
from hopcut._settings.network import NetworkSettings
from hopcut._structure.balls import ball_total


@dataclass(frozen=True)
class Excess:
    graph: int
    problem: str
    remedy: str
    switch: str | None
    """The encoding at fault, if it is one that can be left out"""


def find_excesses(graphs: Graphs, settings: NetworkSettings) -> Iterator[Excess]:
    nodes = np.diff(graphs.node_starts).astype(float)
    edges = np.diff(graphs.edge_starts[graphs.node_starts]) / 2

    def counted(bound: Floats, radius: int, by_edges: bool, limit: float) -> Iterator[int]:
        """Only graphs whose upper ``bound`` is past the limit need their balls counted."""
        for graph in np.flatnonzero(bound > limit).tolist():
            first, stop = graphs.node_starts[graph : graph + 2]
            adjacency = graphs.edge_starts, graphs.neighbours
            if ball_total(first, stop, *adjacency, radius, by_edges, limit) > limit:
                yield graph

    # Under gd a pair can come up again at every hop.
    repeats = settings.hops if settings.kernel == "gd" else 1
    for graph in counted(nodes * (nodes - 1), settings.hops, False, settings.max_pairs / repeats):
        problem = (
            f"it has over {settings.max_pairs:,.0f} pairs of nodes within {settings.hops} hops"
        )
        fewer = "lower hops or " if settings.hops > 1 else ""
        yield Excess(graph, f"{problem}, which is the limit", f"{fewer}raise max_pairs", None)

    # Each removal breaks a cycle or makes a block, and each needs all shortest paths again.
    removals = np.maximum(edges - nodes, 0) + settings.cut_blocks
    costly = {
        "global_encoding": np.flatnonzero(nodes * edges > settings.max_work),
        "ego_encoding": counted(
            nodes * nodes * edges, settings.ego_radius, True, settings.max_work
        ),
        "cut_encoding": np.flatnonzero(nodes * edges * removals > settings.max_work),
    }
    for switch, found in costly.items():
        for graph in map(int, found) if getattr(settings, switch) else ():
            size = f"{nodes[graph]:,.0f} nodes and {edges[graph]:,.0f} edges"
            problem = f"its {size} are too much work for the {switch.replace('_', ' ')}"
            yield Excess(graph, problem, f"set {switch}=false or raise max_work", switch)
