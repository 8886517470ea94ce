"""Triton's kernels, on a GPU or else in its interpreter; and every model on a GPU."""

import networkx as nx
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

import hopcut
from hopcut._nn.batch import Batch
from hopcut._nn.resident import Resident
from hopcut._ops import reference
from hopcut._settings.architectures import ARCHITECTURES
from hopcut._structure.structured import StructuredGraphs
from tests.graphs import assorted, collect
from tests.networks import small_settings, untrained
from tests.tables import sample_table, train
from tests.test_ops import CODES, HOPS, SETTINGS, assert_same_with_gradients

gpu = pytest.importorskip("hopcut._ops.gpu", exc_type=ImportError)
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
WIDTHS = pytest.mark.parametrize("width", [1, 70])


@pytest.fixture
def batch(rng):
    return Batch.of(StructuredGraphs.of(collect(assorted(rng)[:8]), SETTINGS), DEVICE)


def random(*shape):
    return torch.randn(shape, device=DEVICE)


def agree(call, inputs):
    assert_same_with_gradients(lambda *x: call(gpu, *x), lambda *x: call(reference, *x), inputs)


@WIDTHS
@pytest.mark.parametrize("multiply", [True, False])
def test_pair_sums(batch, width, multiply):
    inputs = [random(len(batch.graph_of_node), width), random(CODES, width)]
    assert len(inputs[0]) > gpu.NODES
    agree(lambda ops, x, table: ops.pair_sums(x, table, batch.pairs, multiply), inputs)


@WIDTHS
def test_scaled_hop_sums(batch, width):
    scale = random(HOPS, len(batch.graph_of_node)).abs()
    inputs = [random(*scale.shape, width), random(CODES, width)]
    agree(lambda ops, x, table: ops.hop_sums(x, table, batch.pairs, scale.to(x.dtype)), inputs)


def test_mixed_hop_sums(batch):
    def call(ops, table, weights, extra, *states):
        return ops.mixed_hop_sums(
            states, table, batch.pairs, weights, extra, batch.peripheral_index
        )

    rows = [CODES, 2, len(batch.peripheral_rows), *[len(batch.graph_of_node)] * 2]
    agree(call, [random(count, 9) for count in rows])


def test_half_precision_is_summed_in_full(batch):
    x, table = random(len(batch.graph_of_node), 8).half(), random(CODES, 8).half()
    exact = reference.pair_sums(x.float(), table.float(), batch.pairs, True)
    torch.testing.assert_close(gpu.pair_sums(x, table, batch.pairs, True), exact.half())


def test_graphs_without_edges():
    empty = Batch.of(StructuredGraphs.of(collect([nx.empty_graph(3)]), SETTINGS), DEVICE)
    assert not gpu.pair_sums(random(3, 4), random(CODES, 4), empty.pairs, True).any()


@pytest.mark.parametrize("name", ["hopcut", "kp-gin+", "kp-gcn", "sapna"])
def test_batches_cut_on_the_device_are_the_host_s(name, rng):
    settings = small_settings(name)
    data, network = StructuredGraphs.of(collect(assorted(rng)), settings), untrained(settings)
    graphs = np.r_[rng.permutation(len(data))[:-2], 3, 3]
    expected = network(Batch.of(data.take(graphs)))
    found = network.to(DEVICE)(Resident(data, Batch.of(data, DEVICE)).take(graphs))
    torch.testing.assert_close(found.cpu(), expected)


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_mixed_precision_trains_nearly_the_same_model(name):
    def predictions(mixed):
        settings = {"model": name, "width": 16, "layers": 2, "mixed_precision": mixed}
        settings |= {"optimizer": "adamw", "learning_rate": 1e-4, "ensemble": 1}
        model = train(sample_table(), "weight", settings=settings, epochs=1, device=DEVICE)
        return model.predict(sample_table()).weight_pred

    mixed, full = predictions(True), predictions(False)
    assert not mixed.equals(full)
    assert_allclose(mixed, full, rtol=0.05)


@pytest.mark.skipif(DEVICE == "cpu", reason="needs a GPU")
@pytest.mark.parametrize("triton", ["0", "1"])
@pytest.mark.parametrize("name", ARCHITECTURES)
def test_a_model_from_a_gpu_predicts_the_same_without_one(name, triton, tmp_path, monkeypatch):
    monkeypatch.setenv("HOPCUT_TRITON", triton)
    table, settings = sample_table(), {"model": name, "width": 16, "ensemble": 1}
    model = train(table, "weight", settings=settings, device="cuda", output=tmp_path)
    on_cpu = hopcut.load(tmp_path).predict(table)
    assert_allclose(model.predict(table).weight_pred, on_cpu.weight_pred, rtol=1e-3)
