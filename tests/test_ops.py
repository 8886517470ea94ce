import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
import torch
from torch.nn import functional
from torch.testing import assert_close

from hopcut._nn.batch import Batch
from hopcut._ops import aggregate, cpu_kernels, reference, threads
from hopcut._ops.pairs import Pairs
from hopcut._settings.network import NetworkSettings
from hopcut._structure.structured import StructuredGraphs
from tests.graphs import assorted, collect

HOPS = 3
SETTINGS = NetworkSettings.choose(model="kp-gin+", hops=HOPS, kernel="gd", max_paths=4)
CODES = 3 + 4


@pytest.fixture
def batch(rng):
    return Batch.of(StructuredGraphs.of(collect(assorted(rng)), SETTINGS))


@pytest.fixture(params=[1, 2], ids=["one thread", "two threads"])
def any_threads(request, monkeypatch):
    monkeypatch.setattr(threads, "CELLS_PER_THREAD", 1)
    torch.set_num_threads(request.param)


def assert_same_with_gradients(fast, slow, inputs):
    """``slow`` runs in float64, so that it stands for the exact value."""
    exact = [tensor.double().requires_grad_() for tensor in inputs]
    inputs = [tensor.detach().requires_grad_() for tensor in inputs]
    ours, theirs = fast(*inputs), slow(*exact)
    weights = torch.randn_like(ours)
    found = [ours, *torch.autograd.grad(ours, inputs, weights)]
    expected = [theirs, *torch.autograd.grad(theirs, exact, weights.double())]
    tolerance = 1e-5 if ours.dtype == torch.float32 else 1e-12
    for a, b in zip(found, expected, strict=True):
        assert_close(a.double(), b, rtol=0, atol=tolerance * max(1, b.abs().max().item()))


SHAPES = pytest.mark.parametrize(
    ("width", "dtype"),
    [(1, torch.float32), (32, torch.float32), (45, torch.float32), (37, torch.float64)],
)


@SHAPES
@pytest.mark.parametrize("scaled", [False, True])
def test_hop_sums(batch, any_threads, width, dtype, scaled):
    nodes = len(batch.graph_of_node)
    scale = torch.rand(HOPS, nodes, dtype=dtype) if scaled else None
    assert_same_with_gradients(
        lambda x, table: aggregate.hop_sums(x, table, batch.pairs, scale),
        lambda x, table: reference.hop_sums(
            x, table, batch.pairs, scale.double() if scaled else None
        ),
        [torch.randn(HOPS, nodes, width, dtype=dtype), torch.randn(CODES, width, dtype=dtype)],
    )


@SHAPES
@pytest.mark.parametrize("hops", [1, HOPS])
def test_mixed_hop_sums(batch, any_threads, width, dtype, hops):
    def through(module):
        return lambda table, weights, extra, *states: module.mixed_hop_sums(
            states, table, batch.pairs, weights, extra, batch.peripheral_index
        )

    rows = [CODES, hops, len(batch.peripheral_rows), *[len(batch.graph_of_node)] * hops]
    inputs = [torch.randn(count, width, dtype=dtype) for count in rows]
    assert_same_with_gradients(through(aggregate), through(reference), inputs)


@SHAPES
@pytest.mark.parametrize("name", ["filtered_sums", "rectified_sums"])
def test_pair_sums(batch, any_threads, width, dtype, name):
    assert_same_with_gradients(
        lambda x, table: getattr(aggregate, name)(x, table, batch.pairs),
        lambda x, table: reference.pair_sums(x, table, batch.pairs, name == "filtered_sums"),
        [torch.randn(rows, width, dtype=dtype) for rows in (len(batch.graph_of_node), CODES)],
    )


def test_the_reference_on_a_path_worked_by_hand():
    pairs = Batch.of(StructuredGraphs.of(collect([nx.path_graph(3)]), SETTINGS)).pairs
    x = torch.tensor([1.0, 10, 100])[None, :, None].expand(HOPS, 3, 1)
    table = torch.tensor([[0.5], [0.25], [0.125], [0], [0]])  # an edge; one walk; two walks
    expected = [[10.5, 102, 10.5], [100.25, 0, 1.25], [10.125, 101.25, 10.125]]
    assert reference.hop_sums(x, table, pairs)[..., 0].tolist() == expected


def test_the_kernel_s_gelu_over_the_whole_range():
    one = torch.zeros(1, dtype=torch.int32)
    loop = Pairs(torch.tensor([[0, 1]]), one, one, torch.tensor([0, 1]))
    x = torch.cat([torch.linspace(-12, 12, 4001), torch.tensor([-1e30, 1e30, torch.nan])])[None]
    x, zero = x.requires_grad_(), torch.zeros_like(x)
    ours = aggregate.mixed_hop_sums([x], zero, loop, zero + 1, zero, one[None])
    exact = functional.gelu(x.double()).float()
    assert_close(ours, exact, rtol=1e-6, atol=1e-6, equal_nan=True)
    slopes = [torch.autograd.grad(y.sum(), x)[0] for y in (ours, exact)]
    assert_close(*slopes, rtol=0, atol=1e-6, equal_nan=True)


def test_kernels_run_without_a_cache_and_leave_torch_its_threads(tmp_path):
    script = """
import networkx as nx, torch
from tests.test_ops import *
torch.set_num_threads(2)
pairs = Batch.of(StructuredGraphs.of(collect([nx.cycle_graph(4)] * 99), SETTINGS)).pairs
total = aggregate.hop_sums(torch.ones(1, 396, 64), torch.zeros(CODES, 64), pairs).mean()
print(total.item(), torch.get_num_threads())
"""
    (tmp_path / "file").touch()
    environment = os.environ | {
        "NUMBA_NUM_THREADS": "5",
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache"),
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert done.stdout.split() == [b"2.0", b"2"], done.stderr


def test_a_buffered_state_has_the_same_gradient_also_after_a_partial_pass(batch):
    nodes, rows = len(batch.graph_of_node), len(batch.peripheral_rows)
    state, table, weights, extra = (
        torch.randn(count, 5, requires_grad=True) for count in (nodes, CODES, 2, rows)
    )

    def gradient(x):
        def mixed(*states):
            index = batch.peripheral_index
            return aggregate.mixed_hop_sums(states, table, batch.pairs, weights, extra, index)

        loss = (mixed(mixed(x, x).tanh(), x) * x).sum()
        torch.autograd.grad(loss, weights, retain_graph=True)
        return torch.autograd.grad(loss, state)

    assert_close(gradient(aggregate.often_mixed(state)), gradient(state), rtol=1e-4, atol=1e-3)


def test_a_table_without_rows_is_never_touched():
    beyond, d_beyond = np.full((2, 8), np.nan, np.float32), np.full((1, 8), -0.0, np.float32)
    ones, d_state = np.ones((1, 8), np.float32), np.zeros((1, 8), np.float32)
    lists = np.zeros((1, 2), np.uint64), np.zeros(0, np.int32), np.zeros(0, np.int32)
    d_weights, d_extra = np.zeros((2, 1, 1, 8), np.float32)
    cpu_kernels.mix_hop_gradient(
        np.array([0, 1]), 0, lists, np.zeros((1, 1), np.int32), (ones, beyond[:0], ones, ones),
        ones, (d_state, d_beyond[:0][None], d_weights, d_extra),
    )  # fmt: skip
    assert (d_weights == 1).all() and np.signbit(d_beyond).all()
