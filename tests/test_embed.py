import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch

import hopcut
from tests.tables import DATA, sample_table


@pytest.mark.parametrize("name", ["hopcut", "kp-gin+", "sagin"])
def test_the_head_turns_an_embedding_into_the_prediction(name):
    table = sample_table()
    model = hopcut.train(
        table, "aromatic", model=name, settings={"width": 16}, epochs=1, ensemble=1, split="none"
    )
    vectors = torch.tensor(model.embed(table).filter(like="embedding_").to_numpy())
    expected = model._ensemble.networks[0].head(vectors).sigmoid().detach().squeeze(1)
    np.testing.assert_allclose(model.predict(table).aromatic_pred, expected, atol=1e-5)
    assert model.embed(["C1"]).filter(like="embedding_").shape == (1, vectors.shape[1])


def test_every_row_gets_a_vector_or_a_reason(cli, folder):
    _, out, _ = cli("embed", folder, DATA / "odd-molecules.csv")
    found = pd.read_csv(io.StringIO(out))
    vectors = found.filter(like="embedding_")
    assert vectors.shape == (18, 16) and found.error.count() == 4
    assert np.isfinite(vectors).all(axis=1).equals(found.error.isna())


def test_a_model_of_nodes_embeds_nodes(tmp_path):
    graphs = [nx.path_graph(size) for size in range(3, 15)]
    for graph in graphs:
        nx.set_node_attributes(graph, dict(graph.degree), "degree")
    model = hopcut.train(graphs, "degree", task="regression", epochs=1)
    left, middle, right = model.embed([nx.path_graph(3)]).filter(like="embedding_").to_numpy()
    assert np.allclose(left, right, atol=1e-5) and not np.allclose(left, middle, atol=1e-2)
    with pytest.raises(hopcut.HopcutError, match="only molecules"):
        model.embed(graphs, output=tmp_path / "a.sdf")
