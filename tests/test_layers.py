"""Each layer against its formula, node by node."""

import networkx as nx
import pytest
import torch
from torch.nn import functional
from torch.testing import assert_close

from hopcut._nn.batch import Features
from hopcut._nn.combine import GeometricCombine, PerHopGeometricCombine
from hopcut._nn.readout import JumpingKnowledge, Pooling
from hopcut._structure.structured import peripheral_shape
from tests.definitions import hop_neighbours, peripheral_row
from tests.graphs import typed
from tests.networks import batch_of, small_settings, untrained

HOPS, WIDTH = 3, 12


class Case:
    """The last layer of a network, on one graph and random states."""

    def __init__(self, model, rng, **changes):
        self.graph = typed(nx.gnm_random_graph(10, 16, seed=1), rng)
        self.graph.add_node(10)
        self.settings = small_settings(model, **changes)
        self.network = untrained(self.settings)
        self.layer = self.network.layers[-1]
        self.states = list(torch.randn(3, len(self.graph), WIDTH).double())

    def output(self):
        batch, encoder = batch_of([self.graph], self.settings), self.network.peripheral
        return self.layer(self.states, batch, encoder and encoder(batch.peripheral_rows))

    def members(self, v, k):
        return hop_neighbours(self.graph, v, HOPS, self.settings.kernel)[k]

    def messages(self, x, v, k):
        def code(u, walks):
            if k:
                return self.layer.codes.paths.weight[min(walks, self.settings.max_paths) - 1]
            kind = torch.tensor([[self.graph[u][v]["type"]]])
            return self.layer.codes.edges(Features(kind, torch.empty(1, 0)))[0]

        return {u: x[u] + code(u, walks) for u, walks in self.members(v, k).items()}

    def total(self, x, v, k):
        return sum(self.messages(x, v, k).values(), torch.zeros_like(x[v]))

    def peripheral(self, v, k):
        row = peripheral_row(self.graph, self.members(v, k), peripheral_shape(self.settings))
        return self.network.peripheral(torch.tensor([row]))[0]

    def combined(self, per_hop):
        weights = self.layer.combine.weights()
        return torch.stack(
            [sum(weights[k] * per_hop(v, k) for k in range(HOPS)) for v in self.graph]
        )


def linear(module, k, x):
    return x @ module.weight[k] + module.bias[k, 0]


def test_gin(rng):
    case = Case("gin", rng)
    h = case.states[-1]
    sums = torch.stack([h[v] + case.total(h, v, 0) for v in case.graph])
    assert_close(case.output(), case.layer.mlp(sums))


@pytest.mark.parametrize("kernel", ["spd", "gd"])
@pytest.mark.parametrize("self_term", [False, True])
def test_kp_gin_plus(kernel, self_term, rng):
    case = Case("kp-gin+", rng, kernel=kernel, self_term=self_term, max_paths=3)
    combined = case.combined(
        lambda v, k: functional.gelu(case.total(case.states[-1 - k], v, k)) + case.peripheral(v, k)
    )
    own = (1 + case.layer.epsilon) * case.states[-1] if self_term else 0
    assert_close(case.output(), case.layer.mlp(combined + own))


def test_kp_gin(rng):
    case = Case("kp-gin", rng)
    x, (first, _, second, _) = case.states[-1].chunk(HOPS, 1), case.layer.mlp

    def per_hop(v, k):
        inner = x[k][v] + case.total(x[k], v, k) + case.peripheral(v, k)
        return linear(second, k, linear(first, k, inner).relu()).relu()

    assert_close(case.output(), case.layer.after(case.combined(per_hop)))


def test_kp_sage(rng):
    case = Case("kp-sage", rng)
    x = case.states[-1].chunk(HOPS, 1)

    def per_hop(v, k):
        both = torch.cat([x[k][v], case.total(x[k], v, k) + case.peripheral(v, k)])
        return functional.normalize(linear(case.layer.linear, k, both).relu(), dim=0)

    assert_close(case.output(), case.layer.after(case.combined(per_hop)))


def test_kp_gcn(rng):
    case = Case("kp-gcn", rng)
    x = case.layer.before(case.states[-1]).chunk(HOPS, 1)

    def per_hop(v, k):
        messages = case.messages(x[k], v, k) | {v: x[k][v] + case.layer.loops.weight[min(k, 1)]}
        degree = {u: len(case.members(u, k)) + 1 for u in messages}
        total = sum(m / (degree[u] * degree[v]) ** 0.5 for u, m in messages.items())
        return total.relu() + case.peripheral(v, k)

    assert_close(case.output(), case.layer.after(case.combined(per_hop)))


def test_geometric_weights_at_their_start():
    assert_close(
        GeometricCombine(3, 1).weights()[:, 0], torch.tensor([0.5, 0.25, 0.125]).softmax(0)
    )
    assert PerHopGeometricCombine(3, 1).weights()[:, 0].tolist() == [0.25, 0.125, 0.0625]


@pytest.mark.parametrize("mode", ["last", "concat", "sum", "mean"])
def test_jumping_knowledge(mode):
    states, module = torch.randn(3, 5, 4), JumpingKnowledge(mode, 3, 4)
    merged = {
        "last": states[-1], "concat": torch.cat(list(states), 1),
        "sum": states.sum(0), "mean": states.mean(0),
    }  # fmt: skip
    assert_close(module(list(states)), module.linear(merged[mode]).relu())


@pytest.mark.parametrize("mode", ["sum", "mean", "max", "attention"])
def test_pooling(mode):
    batch = batch_of([nx.path_graph(n) for n in (3, 2, 0)], small_settings("gin"))
    h, module = torch.randn(5, 4), Pooling(mode, 4)
    pool = {
        "sum": lambda x: x.sum(0), "mean": lambda x: x.mean(0), "max": lambda x: x.amax(0),
        "attention": lambda x: (module.gate(x).softmax(0) * x).sum(0),
    }[mode]  # fmt: skip
    assert_close(module(h, batch), torch.stack([pool(h[:3]), pool(h[3:]), torch.zeros(4)]))
