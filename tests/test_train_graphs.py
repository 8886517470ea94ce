import io
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from numpy.testing import assert_allclose
from torch_geometric.datasets import FakeDataset

import hopcut
from hopcut import HopcutError
from tests.graphs import as_data

SMALL = {"hops": 2, "layers": 2, "width": 32}


def train(data, *targets, **options):
    return hopcut.train(
        data, targets, **{"settings": SMALL, "epochs": 2, "progress": False} | options
    )


def regular_graphs(count):
    graphs = [nx.random_regular_graph(4, 12, seed) for seed in range(count)]
    for graph in graphs:
        nx.set_node_attributes(graph, nx.triangles(graph), "triangles")
        graph.graph["y"] = sum(nx.triangles(graph).values()) / 3
    return graphs


def as_json_lines(graphs, path):
    lines = [
        {
            "nodes": len(g),
            "edges": list(g.edges),
            "node_y": [nx.triangles(g, v) for v in range(len(g))],
        }
        for g in graphs
    ]
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def test_triangles_at_each_node_are_learned_where_gin_is_blind():
    graphs, options = regular_graphs(100), {"epochs": 30, "batch_size": 16}
    ours = train(graphs, "triangles", **options)
    plain = train(graphs, "triangles", **options, model="gin", settings={"layers": 2, "width": 32})
    assert ours.metrics["val"]["triangles"]["mae"] < plain.metrics["val"]["triangles"]["mae"] / 10


def test_a_network_that_is_blind_predicts_about_the_mean():
    plain = train(
        regular_graphs(100),
        "triangles",
        epochs=10,
        batch_size=8,
        model="gin",
        settings={"layers": 5},
    )
    assert plain.metrics["val"]["triangles"]["r2"] > -0.2


def test_a_node_level_model_on_the_command_line(cli, tmp_path):
    path, model = as_json_lines(regular_graphs(20), tmp_path / "a.jsonl"), tmp_path / "m"
    assert cli("train", path, "-o", model, "--epochs", 1)[0] == 0
    own = pd.read_csv(model / "predictions.csv")
    assert own.groupby("graph").split.nunique().max() == 1
    predicted = pd.read_csv(io.StringIO(cli("predict", model, path)[1]))
    assert list(predicted) == [
        "graph",
        "node",
        "node_y",
        "node_y_pred",
        "node_y_low",
        "node_y_high",
        "error",
    ]
    assert predicted.node.tolist() == list(range(12)) * 20
    assert_allclose(predicted.node_y_pred, own.node_y_pred)
    scores = json.loads(cli("evaluate", model, path, "--json")[1])
    assert scores["node_y"]["mae"] == pytest.approx((own.node_y - own.node_y_pred).abs().mean())
    (tmp_path / "new.g6").write_text("Bw\n")
    assert cli("predict", model, tmp_path / "new.g6")[1].startswith(
        "graph,node,node_y_pred,node_y_low,node_y_high,error\n0,0,"
    )


def test_one_graph_is_split_by_its_masks_and_only_training_labels_count():
    data = as_data(nx.karate_club_graph())
    part = torch.arange(34) % 4
    data.update({"train_mask": part == 0, "val_mask": part == 1, "test_mask": part == 2})
    data.y = torch.arange(34) % 3
    other = data.clone()
    other.y[part >= 2] = 0
    a, b = (train(one).predict(data) for one in (data, other))
    assert a.equals(b) and "y_prob_2" in a
    data.train_mask = data.train_mask[:, None].repeat(1, 10)
    with pytest.raises(HopcutError, match="train_mask holds several splits"):
        train(data)


def test_one_graph_without_masks_is_split_by_node(tmp_path):
    train(regular_graphs(1), "triangles", output=tmp_path)
    assert set(pd.read_csv(tmp_path / "predictions.csv").split) == {"train", "val", "test"}


def test_graphs_are_split_by_class(tmp_path):
    graphs = [nx.path_graph(2 + number % 5) for number in range(100)]
    for number, graph in enumerate(graphs):
        graph.graph["y"] = "rare" if number < 10 else "common"
    train(graphs, output=tmp_path)
    rows = pd.read_csv(tmp_path / "predictions.csv")
    assert rows.graph.tolist() == list(range(100))
    assert rows[rows.y == "rare"].split.value_counts().to_dict() == {
        "train": 8,
        "val": 1,
        "test": 1,
    }


def test_a_pyg_data_set_with_continuous_features_in_any_units():
    dataset = FakeDataset(30, 8, 3, num_channels=4, edge_dim=2, num_classes=3, task="graph")
    model = train(dataset)
    scaled = [data.clone().update({"x": data.x * 1000 + 500}) for data in dataset]
    assert_allclose(
        train(scaled).predict(scaled).y_prob_2, model.predict(dataset).y_prob_2, atol=0.01
    )
    with pytest.raises(HopcutError, match=r"has 0 type\(s\) and 0 value\(s\), but the model"):
        model.predict(nx.path_graph(3))


def test_a_folder_of_parts_brings_its_split(tmp_path):
    for part, count in (("train", 3), ("val", 2)):
        as_json_lines(regular_graphs(count), tmp_path / f"{part}.jsonl")
    train(tmp_path, output=tmp_path / "m")
    assert (
        pd.read_csv(tmp_path / "m" / "predictions.csv").split.tolist()
        == ["train"] * 36 + ["val"] * 24
    )


@pytest.mark.parametrize("model", ["hopcut", "kp-gin+", "sapna"])
def test_graphs_without_nodes_or_edges_have_their_rows(model):
    graphs = [nx.empty_graph(size) for size in (2, 0, 1, 0)]
    for number, graph in enumerate(graphs):
        graph.graph["y"] = number + 0.5
    trained = train(graphs, model=model, settings={}, split="none", batch_size=1)
    assert np.isfinite(trained.predict([nx.path_graph(3), *graphs]).y_pred).tolist() == [True] * 5


def labelled(graph):
    graph.graph["y"] = 1.5
    return graph


def test_a_graph_with_too_many_pairs_is_refused_by_name():
    graphs = [*regular_graphs(3), labelled(nx.star_graph(5000))]
    with pytest.raises(HopcutError, match=r"graph 3: it has over 20,000,000 pairs .* lower hops"):
        train(graphs)
    predicted = train(graphs[:3]).predict(graphs[::-1])
    assert "pairs" in predicted.error[0] and predicted.y_pred.notna().tolist() == [
        False,
        True,
        True,
        True,
    ]


def test_a_costly_encoding_is_left_out_for_all_unless_it_was_asked_for(tmp_path, caplog):
    graphs = [*regular_graphs(3), labelled(nx.grid_2d_graph(40, 40))]
    train(graphs, output=tmp_path)
    network = json.loads((tmp_path / "model.json").read_text())["network"]
    assert (network["global_encoding"], network["cut_encoding"]) == (True, False)
    assert "graph 3: its 1,600 nodes and 3,120 edges are too much work for the cut" in caplog.text
    with pytest.raises(HopcutError, match="raise max_work"):
        train(graphs, settings={"cut_blocks": 3})


def test_molecules_and_graphs_are_not_mixed_up(folder):
    with pytest.raises(HopcutError, match="the model is for molecules"):
        hopcut.load(folder).predict(nx.path_graph(3))
    with pytest.raises(HopcutError, match="the model is for graphs"):
        train(regular_graphs(3)).predict("CCO")
    with pytest.raises(HopcutError, match="only molecules have scaffolds"):
        train(regular_graphs(3), split="scaffold")
    with pytest.raises(HopcutError, match="not for both"):
        train(regular_graphs(3), "y", "triangles")
