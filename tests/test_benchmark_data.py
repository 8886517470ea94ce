"""The data of ``hopcut reproduce``."""

import urllib.error
import urllib.request

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hopcut import HopcutError
from hopcut._reproduce.data import expressiveness, molecules, properties
from hopcut._reproduce.data.dataset import relabelled
from hopcut._reproduce.data.sources import Sources
from hopcut._reproduce.data.tu import tu
from tests import benchmark_files as files
from tests.tables import shared

PUBLIC = Sources(None)


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    def refuse(*_, **__):
        raise urllib.error.URLError("offline")

    monkeypatch.setattr(urllib.request, "urlopen", refuse)


def as_networkx(graphs):
    found = []
    for one in graphs.blocks(np.arange(len(graphs)), 1):
        found.append(nx.empty_graph(one.node_count))
        found[-1].add_edges_from(zip(one.targets.tolist(), one.neighbours.tolist(), strict=True))
    return found


def assert_the_sample_graphs(dataset):
    assert all(map(nx.utils.graphs_equal, as_networkx(dataset.graphs), map(bare, files.GRAPHS)))
    assert len(dataset.graphs) == files.ROWS


def bare(graph):
    return nx.Graph(list(graph.edges))


def assert_disjoint(dataset):
    for split in dataset.splits:
        assert all(map(len, split))
        assert sorted(np.concatenate(split)) == list(range(len(dataset.values)))


def test_zinc_through_pyg():
    files.pyg_zinc(PUBLIC.downloads)
    full = molecules.zinc(PUBLIC, subset=False)
    assert_the_sample_graphs(full)
    assert_allclose(full.values[:, 0], [len(graph) / 10 for graph in files.GRAPHS], rtol=1e-6)
    assert [*map(len, full.splits[0])] == [48, 16, 16]
    assert [*map(len, molecules.zinc(PUBLIC).splits[0])] == [4, 4, 4]


@pytest.mark.parametrize(("name", "tasks"), [("molhiv", 1), ("molpcba", 128)])
def test_ogb_s_sets_load_twice(name, tasks):
    files.ogb_files(PUBLIC.downloads, f"ogbg_{name}", tasks)
    first, second = (getattr(molecules, name)(PUBLIC) for _ in range(2))
    assert_the_sample_graphs(first)
    assert first.digest() == second.digest() and first.values.shape == (files.ROWS, tasks)
    assert np.isnan(first.values[::3, 1:]).all() and first.graphs.nodes.columns == (9, 0)
    assert_array_equal(first.splits[0].test, np.arange(64, 80))


def test_tu_through_pyg():
    files.tu_files(PUBLIC.downloads / "PTC_MR" / "raw", "PTC_MR")
    dataset = tu(PUBLIC, "PTC", gin_files=True)
    assert_the_sample_graphs(dataset)
    assert_disjoint(dataset)
    assert_array_equal(dataset.values[:, 0], files.FLAGS)
    assert_array_equal(dataset.graphs.nodes.types[:, 0], np.arange(dataset.graphs.node_count) % 3)


def test_qm9_through_pyg_is_in_hartree():
    files.pyg_qm9(PUBLIC.downloads)
    heavy, whole = (molecules.qm9(PUBLIC, hydrogens) for hydrogens in (False, True))
    assert_allclose(heavy.values, 1, rtol=1e-5)
    atoms = whole.graphs.nodes.types
    assert heavy.graphs.nodes.types[:, 1].sum() == atoms[:, 1].sum() == (atoms[:, 0] == 1).sum() > 0


def test_muv_through_pyg():
    table = {**files.assays(17), "mol_id": "x", "smiles": files.SMILES}
    files.write_csv(PUBLIC.downloads / "muv" / "raw" / "muv.csv", table)
    dataset = molecules.moleculenet(PUBLIC, "MUV")
    assert dataset.values.shape == (files.ROWS, 17) and np.isnan(dataset.values).any()


def test_a_failed_download_says_so():
    with pytest.raises(HopcutError, match="cannot be downloaded"):
        molecules.zinc(PUBLIC)


def test_counts_are_those_of_the_published_set():
    table = pd.read_csv(shared("expressiveness/substructure_counting.csv"))[::250]
    graphs = [nx.from_graph6_bytes(code.encode()) for code in table.graph6]
    counts = [*map(expressiveness.substructure_counts, graphs)]
    assert_array_equal(counts, table[list(expressiveness.SUBSTRUCTURES)])


def test_generated_counting_graphs(monkeypatch):
    assert expressiveness.substructure_counts(nx.complete_graph(4)) == [4, 12, 4, 3]
    monkeypatch.setattr(expressiveness, "COUNTING_PARTS", (20, 10, 10))
    dataset = expressiveness.counting(PUBLIC)
    sizes = {(len(graph), len(graph.edges)) for graph in as_networkx(dataset.graphs)}
    assert sizes == {(10, 20), (15, 30), (20, 30), (30, 45)}
    assert_allclose(dataset.values.std(0), 1)


def test_properties_are_networkx_s(monkeypatch):
    monkeypatch.setattr(properties, "SIZES", {part: (range(15, 18), 12) for part in range(3)})
    of_graphs, of_nodes = (properties.properties(PUBLIC, level) for level in (False, True))
    by_graph, by_node = [], []
    inputs = np.split(of_nodes.graphs.nodes.values, of_nodes.graphs.node_starts[1:-1])
    for graph, (source, x) in zip(
        as_networkx(of_graphs.graphs), map(np.transpose, inputs), strict=True
    ):
        distances = dict(nx.shortest_path_length(graph))
        farthest, connected = [max(distances[v].values()) for v in graph], nx.is_connected(graph)
        radius = nx.adjacency_spectrum(graph).real.max()
        by_graph.append(
            [connected, connected and not nx.is_bipartite(graph), max(farthest), radius]
        )
        from_source = [distances[source.argmax()].get(v, 0) for v in graph]
        by_node += zip(from_source, farthest, nx.laplacian_matrix(graph) @ x, strict=True)
        assert not nx.number_of_isolates(graph)
    for dataset, expected in ((of_graphs, np.array(by_graph)), (of_nodes, np.array(by_node))):
        assert_disjoint(dataset)
        highest = expected[dataset.splits[0].train].max(0)
        assert_allclose(dataset.values, expected / highest, atol=1e-6)
    assert 0 < of_graphs.values[:, 1].sum() < of_graphs.values[:, 0].sum() < len(by_graph)


def test_csl_s_copies_are_renumbered(rng):
    dataset = expressiveness.csl(PUBLIC)
    assert_disjoint(dataset)
    assert sorted(np.concatenate([split.test for split in dataset.splits])) == list(range(150))
    first, second = as_networkx(relabelled(dataset.graphs, np.array([0, 0]), rng))
    assert nx.is_isomorphic(first, second) and set(first.edges) != set(second.edges)


def test_molhiv_keeps_all_of_ogb_s_rows():
    dataset = molecules.molhiv(Sources(shared("molhiv").parent))
    actives = [dataset.values[part].sum() for part in dataset.splits[0]]
    assert len(dataset.graphs) == 41_127 and actives == [1232, 81, 130]
