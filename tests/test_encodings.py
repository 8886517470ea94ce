import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from rdkit import Chem

from hopcut._settings.network import NetworkSettings
from hopcut._structure import blocks, rings
from hopcut._structure.encodings import find_encodings
from hopcut._structure.structured import StructuredGraphs
from hopcut._structure.walks import PRIME, return_probabilities
from hopcut._workflow.demo import demo_table
from tests import definitions
from tests.graphs import assorted, collect, random_graphs, relabelled

DEFAULTS = NetworkSettings.choose(model="hopcut")


def check_against_definitions(graphs, **changes):
    s, flat = DEFAULTS.model_copy(update=changes), collect(graphs)
    found = find_encodings(flat, s).nodes
    for graph, offset in zip(graphs, flat.node_starts, strict=False):
        expected = {
            "global": definitions.return_probabilities(graph, s.global_steps),
            "ego": definitions.ego_encoding(graph, s.ego_radius, s.ego_steps, s.ego_pooling),
            "cut": definitions.cut_encoding(graph, s.cut_blocks, s.cut_steps, s.cut_ties),
        }
        for name, by_node in expected.items():
            for node in graph:
                assert_allclose(found[name][offset + node], by_node[node], rtol=1e-6, err_msg=name)


@pytest.mark.parametrize(
    "changes", [{}, {"ego_pooling": "containing", "cut_ties": "first"}], ids=str
)
def test_assorted_graphs_follow_the_definitions(changes, rng):
    check_against_definitions(assorted(rng), **changes)


@given(st.lists(random_graphs(), min_size=1, max_size=3), st.integers(1, 3), st.integers(1, 6))
def test_random_graphs_follow_the_definitions(graphs, radius, size):
    sizes = dict.fromkeys(["cut_blocks", "global_steps", "ego_steps", "cut_steps"], size)
    check_against_definitions(graphs, ego_radius=radius, **sizes)


def check_rings(graph):
    data = StructuredGraphs.of(collect([graph]), DEFAULTS)
    block_of = {v: b for b in definitions.cut_blocks(graph, DEFAULTS.cut_blocks) for v in b}
    for node in graph:
        found = list(definitions.rings_at(graph, node))
        capped = [min(length, rings.LONG) for length, _ in found]
        counts = [capped.count(length) for length in range(3, rings.LONG + 1)]
        longest = max((length for length, _ in found), default=0)
        assert data.encodings["ring"][node].tolist() == [*counts, longest]
        for begin, end in data.hops.starts[:, node : node + 2]:
            for other, mark in zip(
                data.hops.sources[begin:end], data.marks[begin:end], strict=True
            ):
                shared = min((min(n, rings.LONG) for n, on in found if other in on), default=0)
                assert mark == 2 * shared + (other in block_of[node])


def test_rings_and_marks_of_assorted_graphs(rng):
    for graph in [*assorted(rng), nx.cycle_graph(40)]:
        check_rings(graph)


@given(random_graphs())
def test_rings_and_marks_of_random_graphs(graph):
    check_rings(graph)


def test_a_ring_beyond_reach_is_not_seen():
    near, far = (rings.find_rings(collect([nx.cycle_graph(rings.REACH + n)])) for n in (1, 2))
    assert set(near.counts[:, -1]) == {rings.REACH + 1} and not far.counts.any()


def test_exact_probabilities_are_the_true_fractions():
    graphs = collect([nx.complete_graph(4)])
    found = return_probabilities(graphs.node_starts, graphs.edge_starts, graphs.neighbours, 4, True)
    assert (found[0] * [3, 9, 27, 81] % PRIME).tolist() == [0, 3, 6, 21]


@pytest.fixture(scope="module")
def molecules():
    molecules = map(Chem.MolFromSmiles, demo_table().smiles[:1000])
    return [nx.from_numpy_array(Chem.GetAdjacencyMatrix(molecule)) for molecule in molecules]


def test_real_molecules_follow_the_definitions(molecules):
    check_against_definitions(molecules[::50])


def changed_by_relabelling(graphs, settings, rng, exact):
    copies, orders = zip(*(relabelled(graph, rng) for graph in graphs), strict=True)
    flat = collect(graphs)
    order = np.concatenate([o + start for o, start in zip(orders, flat.node_starts, strict=False)])
    before, after = (
        find_encodings(g, settings, exact=exact).nodes for g in (flat, collect(copies))
    )
    tolerance = 0 if exact else 1e-6
    return {n for n in before if not np.allclose(after[n][order], before[n], tolerance, atol=0)}


@pytest.mark.parametrize("exact", [False, True])
def test_encodings_follow_their_nodes(molecules, rng, exact):
    large = nx.gnm_random_graph(300, 420, seed=0)
    assert not changed_by_relabelling([*molecules, *assorted(rng), large], DEFAULTS, rng, exact)


def test_the_published_tie_break_depends_on_numbering(rng):
    published = DEFAULTS.model_copy(update={"cut_ties": "first"})
    assert changed_by_relabelling([nx.cycle_graph(9)] * 3, published, rng, False) == {"cut"}


def test_blocks_threads_and_batches_change_nothing(rng, monkeypatch):
    graphs, chosen = assorted(rng), np.array([11, 4, 0, 6, 6, 9])
    alone = StructuredGraphs.of(collect([graphs[g] for g in chosen]), DEFAULTS)
    monkeypatch.setattr(blocks, "BLOCK_NODES", 5)
    taken = StructuredGraphs.of(collect(graphs), DEFAULTS, threads=3).take(chosen)
    assert_array_equal(taken.marks, alone.marks)
    for name, array in alone.encodings.items():
        assert_array_equal(taken.encodings[name], array)
