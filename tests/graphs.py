"""Graphs for tests, in NetworkX: nodes are 0 ... n - 1, and nodes and edges may have a ``type``."""

import networkx as nx
import numpy as np
import torch
from hypothesis import strategies as st
from torch_geometric.data import Data

from hopcut._graphs.graphs import Attributes, Graphs

TYPES = 3


def numbered(graph):
    return nx.convert_node_labels_to_integers(graph)


def rook():
    return numbered(nx.cartesian_product(nx.complete_graph(4), nx.complete_graph(4)))


def shrikhande():
    cells = [(a, b) for a in range(4) for b in range(4)]
    steps = [(0, 1), (1, 0), (1, 1)]
    return numbered(
        nx.Graph(((a, b), ((a + x) % 4, (b + y) % 4)) for a, b in cells for x, y in steps)
    )


def typed(graph, rng):
    for part in (graph.nodes, graph.edges):
        for key in part:
            part[key]["type"] = int(rng.integers(TYPES))
    return graph


def assorted(rng):
    """Empty, edgeless, disconnected, dense and symmetric graphs, and sizes around a word's 64."""
    graphs = [
        nx.empty_graph(1), nx.empty_graph(3), nx.path_graph(2), nx.cycle_graph(5),
        nx.empty_graph(0), nx.complete_graph(6), nx.petersen_graph(), nx.star_graph(7),
        nx.disjoint_union(nx.wheel_graph(6), nx.path_graph(4)),
        *(nx.gnm_random_graph(n, n + n // 3, seed=n) for n in (12, 64, 65, 90)),
    ]  # fmt: skip
    return [typed(graph, rng) for graph in graphs]


@st.composite
def random_graphs(draw, most=12):
    size, density, seed = (
        draw(st.integers(0, most)), draw(st.floats(0, 1)), draw(st.integers(0, 10**6))
    )  # fmt: skip
    return typed(nx.gnp_random_graph(size, density, seed=seed), np.random.default_rng(seed))


def relabelled(graph, rng):
    """A copy in which the node v is called ``order[v]``, and that order."""
    order = rng.permutation(len(graph))
    copy = nx.empty_graph(len(graph))
    copy.update(nx.relabel_nodes(graph, dict(enumerate(order.tolist()))))
    return copy, order


def collect(graphs):
    offsets = np.cumsum([0, *map(len, graphs)])
    edges = [
        (u + offset, v + offset, kind)
        for graph, offset in zip(graphs, offsets, strict=False)
        for u, v, kind in graph.edges(data="type", default=0)
    ]
    edges = np.reshape(edges, (-1, 3)).astype(int)
    nodes = [graph.nodes[v].get("type", 0) for graph in graphs for v in range(len(graph))]
    return Graphs.from_edges(
        list(map(len, graphs)),
        edges[:, :2],
        Attributes.of(len(nodes), np.reshape(nodes, (-1, 1))),
        Attributes.of(len(edges), edges[:, 2:]),
    )


def as_data(graph):
    edges = [(u, v, kind) for u, v, kind in graph.to_directed().edges(data="type", default=0)]
    edges = torch.tensor(edges, dtype=torch.long).view(-1, 3)
    types = [graph.nodes[v].get("type", 0) for v in range(len(graph))]
    x = torch.tensor(types, dtype=torch.long)[:, None]
    return Data(x, edges[:, :2].T.contiguous(), edges[:, 2])


def skip_link_graphs():
    """One of each of CSL's ten classes."""
    return [nx.circulant_graph(41, [1, skip]) for skip in (2, 3, 4, 5, 6, 9, 11, 12, 13, 16)]
