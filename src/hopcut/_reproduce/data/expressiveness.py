"""EXP, SR25, CSL, BREC, the substructure counts and random regular graphs."""

from dataclasses import replace

import networkx as nx
import numpy as np

from hopcut._graphs.graphs import Graphs
from hopcut._io.graph_objects import graph_objects
from hopcut._reproduce.data.dataset import FOLDS, Dataset, Split, relabelled
from hopcut._reproduce.data.sources import Sources, numbers, parts_of

CSL_NODES, CSL_SKIPS, CSL_COPIES = 41, (2, 3, 4, 5, 6, 9, 11, 12, 13, 16), 15
SUBSTRUCTURES = ("triangle", "tailed_triangle", "star", "cycle4")
COUNTING_PARTS = 1500, 1000, 2500
BREC_FILES = {
    "basic": ["basic"],
    "regular": ["regular", "strongly_regular", "4_vertex_condition", "distance_regular"],
    "extension": ["extension"],
    "CFI": ["cfi"],
}
REGULAR_SIZES, REGULAR_GRAPHS = (20, 40, 80, 160, 320, 640, 1280), 100


def exp(sources: Sources) -> Dataset:
    """Contiguous folds, which keep each pair together."""
    found = sources.pairs("expressiveness/EXP.txt", FOLDS)
    pairs, splits = np.arange(len(found.graphs)).reshape(-1, 2), []
    for test in np.array_split(pairs, FOLDS):
        rest = np.setdiff1d(pairs, test).reshape(-1, 2)
        val = np.array_split(rest, FOLDS)[0]
        splits.append(Split(rest[len(val) :].ravel(), val.ravel(), test.ravel()))
    return Dataset.of_classes(found.graphs, numbers(found.per_graph, ["y"], found.source), splits)


def sr25(sources: Sources) -> Dataset:
    """The graphs themselves train, and ten relabelled copies of each are the test."""
    graphs = sources.graphs("expressiveness/sr251256.g6").graphs
    own = np.arange(len(graphs))
    copies = relabelled(graphs, np.tile(own, 10), np.random.default_rng(0))
    split = Split(own, own[:0], len(own) + np.arange(len(copies)))
    return Dataset.of_classes(Graphs.joined([graphs, copies]), np.tile(own, 11), [split])


def csl(_: Sources) -> Dataset:
    """Each fold's predecessor validates."""
    cycles = graph_objects([nx.circulant_graph(CSL_NODES, [1, skip]) for skip in CSL_SKIPS]).graphs
    classes = np.repeat(np.arange(len(cycles)), CSL_COPIES)
    dataset = Dataset.of_classes(relabelled(cycles, classes, np.random.default_rng(0)), classes)
    tests = [split.test for split in dataset.in_folds().splits]
    splits = [
        Split(np.setdiff1d(np.arange(len(classes)), [*test, *tests[at - 1]]), tests[at - 1], test)
        for at, test in enumerate(tests)
    ]
    return replace(dataset, splits=splits)


def brec(sources: Sources) -> Dataset:
    """Consecutive graphs form a pair, and their class is its category."""
    found = [
        (category, sources.pairs(f"expressiveness/brec/{name}.g6").graphs)
        for category, names in BREC_FILES.items()
        for name in names
    ]
    categories = [category for category, graphs in found for _ in range(len(graphs))]
    return Dataset.of_classes(Graphs.joined([graphs for _, graphs in found]), categories)


def counting(sources: Sources) -> Dataset:
    """Counts over their standard deviation. Without a folder, new graphs of the same kind."""
    if sources.folder:
        found = sources.graphs("expressiveness/substructure_counting.csv")
        graphs, parts = found.graphs, parts_of(found)
        counts = numbers(found.per_graph, SUBSTRUCTURES, found.source)
    else:
        generator, parts = np.random.default_rng(0), np.repeat(range(3), COUNTING_PARTS)
        drawn = [_thinned_regular(generator) for _ in parts]
        graphs, counts = graph_objects(drawn).graphs, np.array([*map(substructure_counts, drawn)])
    return Dataset.of_columns(graphs, counts / counts.std(0), SUBSTRUCTURES, "regression", parts)


def substructure_counts(graph: nx.Graph) -> list[float]:
    """Of ``SUBSTRUCTURES``, induced or not."""
    a = nx.to_numpy_array(graph)
    degrees, squared = a.sum(0), a @ a
    triangles = (squared * a).sum(0) / 2
    return [
        triangles.sum() / 3,
        triangles @ (degrees - 2),
        (degrees * (degrees - 1) * (degrees - 2)).sum() / 6,
        ((squared**2).sum() - 2 * degrees @ degrees + degrees.sum()) / 8,
    ]


def regular(_: Sources) -> Dataset:
    """Random 3-regular graphs, whose class is their size."""
    sizes = np.repeat(REGULAR_SIZES, REGULAR_GRAPHS).tolist()
    drawn = (nx.random_regular_graph(3, size, seed) for seed, size in enumerate(sizes))
    return Dataset.of_classes(
        Graphs.joined([graph_objects([graph]).graphs for graph in drawn]), sizes
    )


def _thinned_regular(generator: np.random.Generator) -> nx.Graph:
    size, degree = [(10, 6), (15, 6), (20, 5), (30, 5)][generator.integers(4)]
    graph = nx.random_regular_graph(degree, size, int(generator.integers(2**32)))
    graph.remove_edges_from(generator.permutation(list(graph.edges))[:size].tolist())
    return graph
