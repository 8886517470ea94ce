import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from hopcut._settings.network import NetworkSettings
from hopcut._structure import blocks
from hopcut._structure.hops import find_hops
from hopcut._structure.peripheral import PeripheralShape, find_peripheral
from hopcut._structure.structured import StructuredGraphs
from tests.definitions import hop_neighbours, peripheral_row
from tests.graphs import assorted, collect, random_graphs, relabelled, rook, shrikhande

KERNELS = pytest.mark.parametrize("kernel", ["spd", "gd"])
SHAPE = PeripheralShape(slots=2, max_edges=4, radius=3, max_pairs=20)


def entries(found, hop, node, offset=0):
    span = slice(*found.starts[hop, node : node + 2])
    return sorted(zip(found.sources[span] - offset, found.paths[span], strict=True))


def peripheral_rows(graphs, hops, kernel="spd", shape=SHAPE):
    found = find_peripheral(graphs, find_hops(graphs, hops, kernel, 1), shape)
    return found.rows[found.index]


def check_against_definitions(graphs, hops, kernel, cap):
    flat = collect(graphs)
    found, rows = find_hops(flat, hops, kernel, cap), peripheral_rows(flat, hops, kernel)
    assert_array_equal(found.sources[: len(flat.neighbours)], flat.neighbours)
    for graph, offset in zip(graphs, flat.node_starts, strict=False):
        for node in graph:
            for hop, walks in enumerate(hop_neighbours(graph, node, hops, kernel)):
                expected = sorted((u, min(count, cap)) for u, count in walks.items())
                assert entries(found, hop, offset + node, offset) == expected
                assert rows[hop, offset + node].tolist() == peripheral_row(graph, walks, SHAPE)


@KERNELS
def test_assorted_graphs_follow_the_definitions(kernel, rng):
    check_against_definitions(assorted(rng), 4, kernel, cap=7)


@KERNELS
@given(st.lists(random_graphs(), min_size=1, max_size=3), st.integers(1, 4), st.integers(1, 60))
def test_random_graphs_follow_the_definitions(kernel, graphs, hops, cap):
    check_against_definitions(graphs, hops, kernel, cap)


@pytest.mark.parametrize(
    ("graph", "expected"), [(rook(), [6, 12, 0, 0]), (shrikhande(), [0, 12, 12, 6])]
)
def test_configurations_of_the_two_strongly_regular_graphs(graph, expected):
    rows = peripheral_rows(collect([graph]), 1, shape=PeripheralShape(1, 1000, 3, 1000))
    assert rows[0].tolist() == [[1, 6, *expected]] * 16


@pytest.mark.parametrize("size", [30, 70])
def test_walk_counts_saturate(size):
    found = find_hops(collect([nx.complete_graph(size)]), 16, "gd", 10_000)
    assert set(found.paths[found.starts[7, 0] :]) == {10_000}


@KERNELS
def test_features_follow_their_nodes(kernel, rng):
    for graph in assorted(rng):
        copy, order = relabelled(graph, rng)
        before, after = collect([graph]), collect([copy])
        assert_array_equal(
            peripheral_rows(after, 3, kernel)[:, order], peripheral_rows(before, 3, kernel)
        )
        old, new = find_hops(before, 3, kernel, 9), find_hops(after, 3, kernel, 9)
        for node in graph:
            moved = sorted((order[u], paths) for u, paths in entries(old, 2, node))
            assert entries(new, 2, order[node]) == moved


def assert_same_structure(a, b):
    for name in ("starts", "sources", "paths"):
        assert_array_equal(getattr(a.hops, name), getattr(b.hops, name))
    assert_array_equal(a.peripheral.rows[a.peripheral.index], b.peripheral.rows[b.peripheral.index])


def test_blocks_and_threads_change_nothing(rng, monkeypatch):
    graphs, settings = collect(assorted(rng)), NetworkSettings.choose(model="kp-gin+")
    whole = StructuredGraphs.of(graphs, settings)
    monkeypatch.setattr(blocks, "BLOCK_NODES", 5)
    assert_same_structure(StructuredGraphs.of(graphs, settings, threads=3), whole)


def test_a_batch_is_what_its_graphs_would_give_alone(rng):
    graphs, settings = assorted(rng), NetworkSettings.choose(model="kp-gin+")
    chosen = np.array([11, 4, 0, 6, 6, 9])
    taken = StructuredGraphs.of(collect(graphs), settings).take(chosen)
    assert_same_structure(
        taken, StructuredGraphs.of(collect([graphs[g] for g in chosen]), settings)
    )


def test_loops_are_dropped_and_repeated_edges_count_once():
    messy = nx.MultiGraph([(0, 1, {"type": 2}), (1, 0, {"type": 1}), (2, 2, {})])
    graphs = collect([messy])
    assert graphs.edge_starts.tolist() == [0, 1, 2, 2]
    assert graphs.edges.types.tolist() == [[2], [2]]
