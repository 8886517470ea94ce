"""The papers' structure features, transcribed slowly and plainly for one NetworkX graph."""

from collections import Counter
from itertools import accumulate

import networkx as nx
import numpy as np


def hop_neighbours(graph, node, hops, kernel):
    """For each hop, ``{neighbour: number of walks}``."""
    distance = nx.single_source_shortest_path_length(graph, node)
    walks, found = Counter({node: 1}), []
    for hop in range(1, hops + 1):
        longer = Counter()
        for end, count in walks.items():
            for other in graph[end]:
                longer[other] += count
        walks = longer
        kept = [u for u in walks if u != node and (kernel == "gd" or distance[u] == hop)]
        found.append({u: walks[u] for u in kept})
    return found


def peripheral_row(graph, members, shape):
    inner = nx.Graph(graph.subgraph(members))
    by_type = Counter(kind + 1 for _, _, kind in inner.edges(data="type", default=0))
    slots = sorted(by_type.items(), key=lambda slot: (-slot[1], slot[0]))
    slots = (slots + [(0, 0)] * shape.slots)[: shape.slots]
    configuration = [0] * (shape.radius + 1)
    for _, distance in nx.all_pairs_shortest_path_length(inner):
        for j in range(1, shape.radius + 1):
            ring = {v for v in distance if distance[v] == j}
            configuration[0] += sum(u in ring and v in ring for u, v in inner.edges)
            configuration[j] += len(ring)
    return [
        *(kind for kind, _ in slots),
        *(min(count, shape.max_edges) for _, count in slots),
        *(min(count, shape.max_pairs) for count in configuration),
    ]


def return_probabilities(graph, steps):
    """``{node: [steps]}``"""
    adjacency = nx.to_numpy_array(graph, weight=None)
    step = adjacency / adjacency.sum(1, keepdims=True).clip(min=1)
    diagonals = [power.diagonal() for power in accumulate([step] * steps, np.matmul)]
    return dict(zip(graph, np.transpose(diagonals), strict=True))


def ego_encoding(graph, radius, steps, pooling="own"):
    out = {node: np.zeros(steps + 1) for node in graph}
    for root in graph:
        for node, p in return_probabilities(nx.ego_graph(graph, root, radius), steps).items():
            out[root if pooling == "own" else node] += [*p, 1]
    return out


def cut_blocks(graph, blocks, ties="all"):
    rest = graph.copy()
    while nx.number_connected_components(rest) < blocks and rest.edges:
        scores = nx.edge_betweenness_centrality(rest)
        highest = max(scores.values())
        tied = sorted(sorted(edge) for edge in scores if scores[edge] >= highest * (1 - 1e-9))
        rest.remove_edges_from(tied if ties == "all" else tied[:1])
    return list(nx.connected_components(rest))


def cut_encoding(graph, blocks, steps, ties="all"):
    return {
        node: p
        for block in cut_blocks(graph, blocks, ties)
        for node, p in return_probabilities(graph.subgraph(block), steps).items()
    }


def rings_at(graph, node):
    """For each of the node's edges that lies on a cycle: (shortest length, all nodes on such)."""
    for other in graph[node]:
        rest = nx.restricted_view(graph, [], [(node, other)])
        if nx.has_path(rest, node, other):
            paths = list(nx.all_shortest_paths(rest, node, other))
            yield len(paths[0]), set().union(*paths) - {node}
