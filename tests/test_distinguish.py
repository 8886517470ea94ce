import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch

import hopcut
from hopcut import HopcutError
from hopcut._settings.methods import METHODS
from hopcut._workflow.distinguish import Method, compare_pairs, survey
from tests.graphs import as_data, assorted, relabelled, rook, shrikhande, skip_link_graphs
from tests.networks import batch_of, small_settings, untrained
from tests.tables import DATA, shared

DECALIN, BICYCLOPENTYL = "C1CCC2CCCCC2C1", "C1CCC(C1)C1CCCC1"
BREC = [
    "basic", "regular", "strongly_regular", "4_vertex_condition", "distance_regular", "extension",
    "cfi",
]  # fmt: skip


def method(name, layers=None, **settings):
    return Method.choose(name, list(settings.items()), layers, ring_perception=False)


def classes(data, name, **settings):
    return survey(data, method(name, **settings))["classes"]


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("k-hop", {"kernel": "spd"}, [1, 3, 6, 9]),
        ("k-hop", {"kernel": "gd"}, [1, 2, 4, 6]),
        ("k-hop", {"path_encoding": True}, [1, 3, 6, 10]),
        ("kp", {"kernel": "spd"}, [2, 5, 9, 10]),
        ("kp", {"kernel": "gd"}, [2, 5, 9, 10]),
    ],
)
def test_classes_of_csl(name, settings, expected, rng):
    graphs = [relabelled(graph, rng)[0] for graph in skip_link_graphs() * 2]
    assert [classes(graphs, name, hops=hops, **settings) for hops in (1, 2, 3, 4)] == expected


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("k-hop", {}, 1),
        ("kp", {}, 15),
        ("sagnn", {}, 1),
        ("sagnn", {"ego_radius": 1}, 15),
        ("hopcut", {}, 15),
    ],
)
def test_classes_of_sr25(name, settings, expected):
    assert classes(shared("expressiveness/sr251256.g6"), name, **settings) == expected


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("wl", {}, [0] * 7),
        ("k-hop", {"hops": 8}, [16, 14, 0, 0, 0, 41, 11]),
        ("k-hop", {"hops": 8, "path_encoding": True}, [57, 49, 0, 0, 0, 77, 11]),
        ("sagnn", {}, [60, 50, 0, 0, 0, 100, 7]),
        ("kp", {"hops": 8}, [60, 50, 50, 20, 1, 99, 11]),
        ("hopcut", {"hops": 8}, [60, 50, 50, 20, 1, 100, 12]),
    ],
)
def test_pairs_of_brec(name, settings, expected):
    paths = [shared(f"expressiveness/brec/{part}.g6") for part in BREC]
    assert [compare_pairs(p, method(name, **settings))["distinguished"] for p in paths] == expected


@pytest.mark.parametrize("name", METHODS)
def test_a_relabelled_copy_is_never_told_from_its_original(name, rng):
    graphs = [*assorted(rng), rook(), *skip_link_graphs()]
    pairs = [as_data(one) for graph in graphs for one in (graph, relabelled(graph, rng)[0])]
    assert compare_pairs(pairs, method(name))["distinguished"] == 0
    spellings = survey(DATA / "same-molecule.csv", method(name))
    assert (spellings["classes"], spellings["collisions"]) == (6, [])


def hard_graphs(name):
    if name == "sr25":
        return nx.read_graph6(shared("expressiveness/sr251256.g6"))
    if name == "csl":
        return skip_link_graphs()
    cubic = [nx.random_regular_graph(3, 10, seed) for seed in range(25)]
    return [
        *cubic,
        rook(),
        shrikhande(),
        nx.cycle_graph(24),
        nx.disjoint_union_all([nx.cycle_graph(12)] * 2),
    ]


@pytest.mark.parametrize("graphs", ["csl", "sr25", "regular"])
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("wl", {}), ("k-hop", {"path_encoding": False}), ("gine+", {"path_encoding": False}),
        ("kp", {}), ("kp", {"hops": 1}),
        ("sagnn", {}), ("sagnn", {"ego_radius": 1, "cut_encoding": False}),
        ("hopcut", {}), ("hopcut", {"hops": 1}),
    ],
    ids=str,
)  # fmt: skip
def test_untrained_networks_separate_what_their_method_does(graphs, name, settings, rng):
    exact = graphs != "regular"
    graphs = [relabelled(graph, rng)[0] for graph in hard_graphs(graphs) * 2]
    network = small_settings(METHODS[name], width=48, **settings)
    hops = {"hops": network.hops} if name not in {"wl", "sagnn"} else {}
    found = np.array(survey(graphs, method(name, **hops | settings))["class_of"])
    module, batch = untrained(network, 16), batch_of(graphs, network)

    def apart(out, tolerance):
        return ((out[:, None] - out).abs().amax(2) > tolerance * out.abs().max()).numpy()

    different, separated = found[:, None] != found, apart(module(batch), 1e-11)
    assert (separated <= different).all()
    # Tiny differences may cross no kink of a ReLU until the batch's own statistics spread them.
    if exact and (separated != different).any():
        assert (apart(module.train()(batch), 1e-3) == different).all()


def test_the_two_kernels_see_different_things():
    """Pairs of regular graphs as in KP-GNN's figure 1. Peripheral subgraphs settle both."""
    prism, bipartite = nx.circular_ladder_graph(3), nx.complete_bipartite_graph(3, 3)
    for kernel, expected in (("gd", True), ("spd", False)):
        assert (
            hopcut.distinguish(prism, bipartite, method="k-hop", hops=2, kernel=kernel) is expected
        )
        assert hopcut.distinguish(prism, bipartite, method="kp", hops=2, kernel=kernel)
    triangles, hexagon = nx.disjoint_union_all([nx.cycle_graph(3)] * 2), nx.cycle_graph(6)
    for kernel, expected in (("gd", False), ("spd", True)):
        assert (
            hopcut.distinguish(triangles, hexagon, method="k-hop", hops=2, kernel=kernel)
            is expected
        )
        assert hopcut.distinguish(triangles, hexagon, method="kp", hops=2, kernel=kernel)


def test_figure_2_needs_the_peripheral_configuration():
    a, b = as_data(rook()), as_data(shrikhande())
    assert not hopcut.distinguish(a, b, method="k-hop", hops=2)
    assert hopcut.distinguish(a, b, method="kp", hops=1, layers=1)


def test_two_layers_of_one_hop_can_beat_one_layer_of_two():
    """The claim of KP-GNN's figure 5, on the small graphs of the atlas."""
    graphs = [graph for graph in nx.graph_atlas_g() if len(graph) >= 6]
    wide, deep = (
        pd.Series(survey(graphs, chosen)["class_of"])
        for chosen in (method("k-hop", 1, hops=2), method("wl", 2))
    )
    assert deep.groupby(wide).nunique().max() > 1 and wide.groupby(deep).nunique().max() > 1


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        (method("wl", 0), 1), (method("wl", 1), 2), (method("wl", 3), 4), (method("wl"), 6),
        (method("k-hop", 1, hops=3), 4), (method("gine+", 1, hops=3), 2), (method("gine+"), 6),
    ],
)  # fmt: skip
def test_classes_of_nodes_grow_in_from_the_ends_of_a_path(chosen, expected):
    assert survey([nx.path_graph(11)], chosen, nodes=True)["classes"] == expected


def test_wl_agrees_with_networkx():
    graphs = nx.graph_atlas_g()[1:]
    hashes = [nx.weisfeiler_lehman_graph_hash(nx.Graph(g), iterations=7) for g in graphs]
    assert survey(graphs, method("wl"))["class_of"] == pd.factorize(np.array(hashes))[0].tolist()


def test_features_count():
    a, b, c = (as_data(nx.path_graph(3)) for _ in range(3))
    b.x, c.edge_attr = torch.tensor([[0], [0], [1]]), torch.tensor([1, 1, 0, 0])
    assert survey([a, b, c, a], method("wl"))["class_of"] == [0, 1, 2, 0]


def test_rings_are_for_the_network_to_find_unless_asked():
    assert not hopcut.distinguish(DECALIN, BICYCLOPENTYL, method="wl")
    assert hopcut.distinguish(DECALIN, BICYCLOPENTYL, method="wl", ring_perception=True)
    assert hopcut.distinguish(DECALIN, BICYCLOPENTYL, method="kp", hops=2)


def test_collisions_and_the_error_they_force(cli, tmp_path):
    rows = [
        (DECALIN, 0.5, 1),
        ("?", 1, 1),
        (BICYCLOPENTYL, 3.5, 0),
        ("C1CCCC2C1CCCC2", 0.5, 1),
        ("CCO", 9, 0),
    ]
    pd.DataFrame(rows, columns=["smiles", "y", "flag"]).to_csv(tmp_path / "a.csv", index=False)
    command = (
        "distinguish",
        tmp_path / "a.csv",
        "--method",
        "wl",
        "--target",
        "y",
        "--target",
        "flag",
    )
    result = json.loads(cli(*command, "--json")[1])
    assert (result["graphs"], result["classes"], result["class_of"]) == (4, 2, [0, None, 0, 0, 1])
    assert result["collisions"] == [
        [{"graph": 0, "smiles": DECALIN}, {"graph": 2, "smiles": BICYCLOPENTYL}]
    ]
    assert result["forced_error"]["y"] == pytest.approx({"rmse": 1.5**0.5, "mae": 0.75})
    assert result["forced_error"]["flag"] == {"error_rate": 0.25}
    assert f"0 {DECALIN}, 2 {BICYCLOPENTYL}" in cli(*command)[1]


def test_copies_are_not_collisions(rng):
    graphs = [relabelled(graph, rng)[0] for graph in skip_link_graphs() * 3]
    assert survey(graphs, method("wl"))["collisions"] == [[{"graph": g} for g in range(10)]]


def test_pairs_on_the_command_line(cli, tmp_path):
    graphs = rook(), shrikhande(), rook(), rook()
    (tmp_path / "a.g6").write_bytes(b"".join(map(nx.to_graph6_bytes, graphs)))
    _, out, _ = cli("distinguish", tmp_path / "a.g6", "--pairs", "--method", "kp", "--json")
    assert json.loads(out) == {"pairs": 2, "distinguished": 1, "not_distinguished": [1]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "khop"}, "did you mean 'k-hop'"),
        ({"method": "wl", "hops": 3}, "no effect: 'wl'"),
        ({"settings": {"width": 3}}, "no setting for distinguish 'width'"),
        ({"layers": -1}, "layers cannot be -1"),
        ({}, "row 1: its pair cannot be compared"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(HopcutError, match=message):
        hopcut.distinguish("CCO", "ethanol", **options)
