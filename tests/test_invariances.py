"""What must have no say, on random graphs and molecules."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from rdkit import Chem
from torch.testing import assert_close

import hopcut
from hopcut._settings.architectures import ARCHITECTURES
from hopcut._settings.methods import METHODS
from tests.graphs import random_graphs, relabelled
from tests.networks import batch_of, small_settings, untrained
from tests.tables import substituted_table

few = settings(max_examples=10)
SEEDS = st.integers(1, 10**6)


@pytest.mark.parametrize("model", ARCHITECTURES)
@few
@given(st.lists(random_graphs().filter(len), min_size=1, max_size=3), SEEDS)
def test_a_network_ignores_the_order_of_nodes_and_the_rest_of_the_batch(model, graphs, seed):
    torch.manual_seed(seed)
    chosen, rng = small_settings(model), np.random.default_rng(seed)
    network = untrained(chosen)
    alone = [network(batch_of([relabelled(graph, rng)[0]], chosen)) for graph in graphs]
    assert_close(torch.cat(alone), network(batch_of(graphs, chosen)), rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("method", METHODS)
@given(random_graphs().filter(len), SEEDS)
def test_no_method_tells_a_graph_from_its_copy_and_each_sees_an_edge_go(method, graph, seed):
    copy, _ = relabelled(graph, np.random.default_rng(seed))
    assert not hopcut.distinguish(graph, copy, method=method)
    if copy.edges:
        copy.remove_edge(*next(iter(copy.edges)))
        assert hopcut.distinguish(graph, copy, method=method)


@few
@given(SEEDS)
def test_a_prediction_ignores_the_spelling_and_the_other_rows(folder, seed):
    model, smiles = hopcut.load(folder), substituted_table(4, seed).smiles.tolist()
    molecules = [Chem.MolFromSmiles(one) for one in reversed(smiles)]
    spelt = [Chem.MolToRandomSmilesVect(m, 1, seed)[0] for m in molecules]
    together = model.predict(smiles).select_dtypes("number")
    alone = [model.predict([one]).select_dtypes("number").iloc[0] for one in reversed(spelt)]
    assert_allclose(alone, together, rtol=1e-4, atol=1e-6)
