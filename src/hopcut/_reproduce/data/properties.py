"""Random graphs with properties of their nodes and of the whole, after Corso et al. (2020)."""

import math
import random
from collections.abc import Callable
from dataclasses import replace

import networkx as nx
import numpy as np
from scipy.sparse.csgraph import shortest_path

from hopcut._graphs.arrays import Floats, starts_of
from hopcut._graphs.graphs import Attributes, Graphs
from hopcut._reproduce.data.dataset import Dataset
from hopcut._reproduce.data.sources import Sources
from hopcut._training.splits import TEST, TRAIN, VAL

NODE_TARGETS = ("sssp", "eccentricity", "laplacian")
GRAPH_TARGETS = ("connected", "connected-as-published", "diameter", "spectral-radius")
SIZES = {TRAIN: (range(15, 25), 512), VAL: (range(15, 20), 128), TEST: (range(15, 20), 256)}
"""Each part's numbers of nodes, and its graphs of each"""

Family = Callable[[int, random.Random], nx.Graph]


def properties(_: Sources, node_level: bool) -> Dataset:
    """Each target is divided by its highest value in training."""
    chance, numbers = random.Random(0), np.random.default_rng(0)
    plan = [(part, n) for part, (sizes, each) in SIZES.items() for n in sizes for _ in range(each)]
    parts, sizes = np.transpose(plan)
    matrices = [_draw(size, chance, numbers) for size in sizes.tolist()]
    inputs = [np.c_[np.arange(n) == numbers.integers(n), numbers.random(n)] for n in sizes]
    if node_level:
        values = np.concatenate([*map(node_properties, matrices, inputs)])
        parts = np.repeat(parts, sizes)
    else:
        values = np.array([*map(graph_properties, matrices)])
    ends = [np.argwhere(a) + first for a, first in zip(matrices, starts_of(sizes), strict=False)]
    nodes = Attributes.of(sizes.sum(), values=np.concatenate(inputs))
    graphs = Graphs.from_edges(sizes, np.concatenate(ends), nodes)
    names = NODE_TARGETS if node_level else GRAPH_TARGETS
    scaled = values / values[parts == TRAIN].max(0)
    dataset = Dataset.of_columns(graphs, scaled, names, "regression", parts)
    return replace(dataset, node_level=node_level)


def node_properties(adjacency: Floats, inputs: Floats) -> Floats:
    """``[nodes, NODE_TARGETS]``. A node out of reach counts as at distance 0."""
    distances, (source, x) = np.nan_to_num(shortest_path(adjacency), posinf=0), inputs.T
    laplacian = adjacency.sum(1) * x - adjacency @ x
    return np.stack([distances[source.argmax()], distances.max(1), laplacian], axis=1)


def graph_properties(adjacency: Floats) -> list[float]:
    """The published test of connectedness also fails every bipartite graph."""
    distances = shortest_path(adjacency)
    connected = bool(np.isfinite(distances).all())
    has_odd_cycle = adjacency[distances[0][:, None] == distances[0]].any()
    diameter = np.nan_to_num(distances, posinf=0).max()
    return [connected, connected and has_odd_cycle, diameter, np.linalg.eigvalsh(adjacency)[-1]]


def _squarest(size: int) -> tuple[int, int]:
    rows = max(rows for rows in range(1, math.isqrt(size) + 1) if size % rows == 0)
    return rows, size // rows


def _ladder(size: int, _: random.Random) -> nx.Graph:
    graph = nx.ladder_graph(size // 2)
    graph.add_edges_from([(0, size - 1)] * (size % 2))
    return graph


def _tiers(bounds: list[int], chance: random.Random) -> nx.Graph:
    """A path, and tiers of nodes that each hang on a node of the tier before."""
    graph = nx.path_graph(bounds[1])
    for low, first, stop in zip(bounds, bounds[1:], bounds[2:], strict=False):
        graph.add_edges_from((node, chance.randrange(low, first)) for node in range(first, stop))
    return graph


def _lobster(size: int, chance: random.Random) -> nx.Graph:
    spine = chance.randrange(1, size)
    return _tiers([0, spine, chance.randint(spine + 1, size), size], chance)


_FAMILIES: dict[Family, int] = {
    lambda n, chance: nx.gnp_random_graph(n, chance.random(), chance): 20,
    lambda n, chance: nx.barabasi_albert_graph(n, chance.randrange(1, n), chance): 20,
    lambda n, chance: nx.random_powerlaw_tree(n, seed=chance, tries=100_000): 15,
    lambda n, chance: _tiers([0, chance.randrange(1, n), n], chance): 10,
    _lobster: 10,
    lambda n, _: nx.grid_2d_graph(*_squarest(n)): 5,
    lambda n, _: nx.caveman_graph(*_squarest(n)): 5,
    _ladder: 5,
    lambda n, _: nx.path_graph(n): 5,
    lambda n, _: nx.star_graph(n - 1): 5,
}
"""Each with its share in per cent"""


def _draw(size: int, chance: random.Random, numbers: np.random.Generator) -> Floats:
    """The adjacency matrix of a family's graph with a few edges moved and no isolated node."""
    (family,) = chance.choices(list(_FAMILIES), list(_FAMILIES.values()))
    while True:
        adjacency = nx.to_numpy_array(family(size, chance))
        edges = adjacency.sum() / 2
        gaps = size * (size - 1) / 2 - edges
        keep, add = (0.9, 0.1 * edges / gaps) if edges <= gaps else (1 - 0.1 * gaps / edges, 0.1)
        halves = numbers.uniform(0, 0.5, (size, size))
        moved: Floats = (halves + halves.T < np.where(adjacency, keep, add)) * (1 - np.eye(size))
        if moved.any(1).all():
            return moved
