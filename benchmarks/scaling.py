"""Time and memory of each structure feature on one sparse graph of growing size."""

import time
import tracemalloc
from collections.abc import Callable

import networkx as nx
import numpy as np

from hopcut._graphs.graphs import Graphs
from hopcut._settings.network import NetworkSettings
from hopcut._structure.cut import find_blocks
from hopcut._structure.ego import ego_encoding
from hopcut._structure.hops import find_hops
from hopcut._structure.peripheral import find_peripheral
from hopcut._structure.rings import find_rings
from hopcut._structure.structured import peripheral_shape
from hopcut._structure.walks import return_probabilities

S = NetworkSettings.choose()
LARGEST = {"global": 30_000, "cut": 3_000}


def small_world(nodes: int) -> Graphs:
    """Mean degree 4, with a tenth of the edges rewired at random."""
    graph = nx.watts_strogatz_graph(nodes, 4, 0.1, seed=0)
    return Graphs.from_edges([nodes], np.array(graph.edges))


def features(graphs: Graphs) -> tuple[int, dict[str, Callable[[], object]]]:
    hops = find_hops(graphs, S.hops, S.kernel, S.max_paths)
    adjacency = graphs.node_starts, graphs.edge_starts, graphs.neighbours
    return len(hops.sources), {
        "hops": lambda: find_hops(graphs, S.hops, S.kernel, S.max_paths),
        "peripheral": lambda: find_peripheral(graphs, hops, peripheral_shape(S)),
        "ego": lambda: ego_encoding(graphs, S.ego_radius, S.ego_steps, S.ego_pooling, exact=False),
        "rings": lambda: find_rings(graphs),
        "global": lambda: return_probabilities(*adjacency, S.global_steps, exact=False),
        "cut": lambda: find_blocks(graphs, S.cut_blocks, S.cut_ties),
    }


def measure(work: Callable[[], object]) -> str:
    """numba allocates through Python, so tracemalloc sees the kernels' arrays too."""
    tracemalloc.start()
    start = time.perf_counter()
    work()
    seconds, (_, peak) = time.perf_counter() - start, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{seconds:.2g} s, {peak / 1e6:.1f} MB"


def main() -> None:
    _, warm_up = features(small_world(100))
    for work in warm_up.values():
        work()
    print(f"| Nodes | Pairs | {' | '.join(warm_up)} |\n|{'---|' * (2 + len(warm_up))}")
    for nodes in (1_000, 3_000, 10_000, 30_000, 100_000):
        pairs, works = features(small_world(nodes))
        cells = [
            measure(work) if nodes <= LARGEST.get(name, nodes) else "not run"
            for name, work in works.items()
        ]
        print(f"| {nodes:,} | {pairs:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
