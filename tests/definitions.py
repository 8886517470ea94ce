"""The papers' structure features, transcribed slowly and plainly for one NetworkX graph."""

from collections import Counter

import networkx as nx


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
