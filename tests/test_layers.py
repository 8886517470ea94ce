"""Each layer against its formula, node by node."""

import networkx as nx
import pytest
import torch
from torch.nn import functional
from torch.testing import assert_close

from hopcut._nn.batch import Features
from hopcut._nn.combine import GeometricCombine, PerHopGeometricCombine
from hopcut._nn.dense import BatchNorm
from hopcut._nn.readout import JumpingKnowledge, Pooling
from hopcut._structure.structured import peripheral_shape
from tests.definitions import cut_blocks, hop_neighbours, peripheral_row, rings_at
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


def test_filter_layer(rng):
    case = Case("hopcut", rng)
    graph, layer, inputs, h = case.graph, case.layer, case.network.pairs, case.states[-1]
    batch = batch_of([graph], case.settings)
    block_of = {v: block for block in cut_blocks(graph, case.settings.cut_blocks) for v in block}

    def pair(v, u, k, code):
        ring = min((length for length, on in rings_at(graph, v) if u in on), default=0)
        mark = inputs.marks.weight[2 * ring + (u in block_of[v])]
        return layer.filter(functional.gelu(inputs.hops.weight[k] + code + mark))

    sums, value = torch.zeros_like(h), layer.value(h)
    layer.codes = inputs.codes  # where Case.messages looks for them
    for v in graph:
        for k in range(HOPS):
            for u, code in case.messages(torch.zeros_like(h), v, k).items():
                sums[v] += pair(v, u, k, code) * value[u] / (k + 1)
    g = h + layer.merge(functional.gelu(value + sums))
    assert_close(layer(h, inputs(batch), batch), g + layer.update(g))


@pytest.mark.parametrize("model", ["sagin", "sapna"])
def test_sagnn_convolutions(model, rng):
    graph, settings = typed(nx.lollipop_graph(4, 2), rng), small_settings(model)
    graph.add_node(6)
    network, batch = untrained(settings), batch_of([graph], settings)
    layer, edges, h = network.channels[0].convs[0], network.edges[0], torch.randn(7, WIDTH).double()

    def update(v):
        e = {u: edges.embedding.weight[graph[v][u]["type"]] for u in graph[v]}
        if model == "sagin":
            return layer.mlp(
                ((1 + layer.epsilon) * h[v] + sum((h[u] + e[u]).relu() for u in e))[None]
            )
        rows = [layer.message(torch.cat([h[v], h[u], e[u]])[None]) for u in e]
        m = torch.cat(rows) if rows else 0 * h[:1]
        spread = (m.var(0, correction=0) + 1e-5).sqrt()
        parts = h[v], m.mean(0), m.amin(0), m.amax(0), spread, layer.degrees.weight[len(e)]
        return layer.update(torch.cat(parts)[None])

    assert_close(layer(h, edges(batch.edge_kinds), batch), torch.cat([update(v) for v in graph]))


@pytest.mark.parametrize("batches", [1, 30, 400])
def test_a_channel_that_never_varied_gives_its_bias(batches):
    ours, stock = BatchNorm(3), torch.nn.BatchNorm1d(3)
    for _ in range(batches):
        rows = torch.randn(8, 3) * torch.tensor([1, 0.02, 0]) + 2
        assert_close(ours(rows), stock(rows))
    new = torch.randn(4, 3)
    assert_close(ours.eval()(new), stock.eval()(new) * torch.tensor([1, 1, 0]))
