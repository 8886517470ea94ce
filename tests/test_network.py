import numpy as np
import pytest
import torch
from torch.testing import assert_close

from hopcut._graphs.graphs import Attributes, Graphs
from hopcut._graphs.vocabulary import Vocabulary
from hopcut._nn.batch import Batch
from hopcut._nn.build import build_network
from hopcut._ops import aggregate
from hopcut._settings.architectures import ARCHITECTURES
from hopcut._settings.network import NetworkSettings
from hopcut._structure.structured import StructuredGraphs
from tests.graphs import assorted, collect, relabelled, rook, shrikhande
from tests.networks import batch_of, small_settings, untrained

OPTIONS = [
    {"kernel": "gd"}, {"path_encoding": False}, {"virtual_node": True}, {"residual": False},
    {"self_term": True}, {"hops": 1},
    *({"combine": name} for name in ("attention", "geometric-per-hop")),
    *({"jumping_knowledge": name} for name in ("last", "sum", "mean", "attention")),
    *({"pooling": name} for name in ("mean", "max", "attention")),
]  # fmt: skip
ABLATIONS = [
    *(("hopcut", {f"{name}_encoding": False}) for name in ("peripheral", "ring", "path")),
    *(
        (model, {f"{name}_encoding": False})
        for model in ("hopcut", "sagin")
        for name in ("global", "ego", "cut")
    ),
    ("sagin", {"ego_pooling": "containing"}),
    ("sagin", {"cut_blocks": 2}),
    ("sagin", {"pooling": "attention"}),
    ("hopcut", {"kernel": "gd"}),
    ("hopcut", {"pooling": "mean"}),
]
CASES = [
    *((model, {}) for model in ARCHITECTURES),
    *(("kp-gin+", option) for option in OPTIONS),
    ("kp-gin", {"combine": "attention"}),
    ("kp-gcn", {"hops": 1}),
    *ABLATIONS,
]


@pytest.fixture(params=CASES, ids=str)
def settings(request):
    return small_settings(request.param[0], **request.param[1])


def test_node_order_has_no_say(settings, rng):
    graphs, network = assorted(rng), untrained(settings)
    copies = [relabelled(graph, rng)[0] for graph in graphs]
    outputs = network(batch_of(graphs, settings))
    assert_close(network(batch_of(copies, settings)), outputs)
    assert len(outputs.unique(dim=0)) == len(graphs)


def test_the_rest_of_the_batch_has_no_say(settings, rng):
    graphs, network = assorted(rng), untrained(settings)
    alone = torch.cat([network(batch_of([graph], settings)) for graph in graphs])
    assert_close(network(batch_of(graphs, settings)), alone)


def test_kernels_and_references_train_alike_and_no_parameter_is_dead(settings, rng, monkeypatch):
    network, batch = untrained(settings).train(), batch_of(assorted(rng), settings)

    def gradients():
        return torch.autograd.grad(network(batch).sin().sum(), list(network.parameters()))

    fast = gradients()
    monkeypatch.setattr(aggregate, "_has_kernel", lambda *tensors: False)
    assert_close(fast, gradients())


@pytest.mark.parametrize(("model", "option"), [c for c in CASES if c[1]], ids=str)
def test_each_option_changes_the_output(model, option, rng):
    graphs, plain, changed = assorted(rng), *(small_settings(model, **o) for o in ({}, option))
    first, second = untrained(plain), untrained(changed)
    weights = second.state_dict()
    common = {
        k: v for k, v in first.state_dict().items() if k in weights and v.shape == weights[k].shape
    }
    second.load_state_dict(common, strict=False)
    assert not torch.allclose(first(batch_of(graphs, plain)), second(batch_of(graphs, changed)))


@pytest.mark.parametrize("model", ["k-gin", "k-gin+", "kp-gin", "kp-gin+", "kp-gin-prime"])
def test_only_peripheral_subgraphs_tell_rook_from_shrikhande(model):
    settings = small_settings(model)
    a, b = untrained(settings)(batch_of([rook(), shrikhande()], settings))
    assert torch.allclose(a, b) == model.startswith("k-")


@pytest.mark.parametrize(("columns", "continuous"), [(0, 0), (3, 0), (0, 2), (2, 2)])
def test_every_kind_of_edge_feature_is_read(columns, continuous, rng):
    ends, settings = np.array([[0, 1], [1, 2], [2, 0], [2, 3]]), small_settings("kp-gin+")
    network = build_network(
        settings, Vocabulary(), Vocabulary.plain((2,) * columns, continuous), 4
    ).eval()

    def output(features):
        edges = Attributes.of(4, features[:, :columns], features[:, columns:])
        graphs = Graphs.from_edges([4], ends, edges=edges)
        return network.node_vectors(Batch.of(StructuredGraphs.of(graphs, settings)))

    plain = np.zeros((4, columns + continuous))
    assert output(plain).isfinite().all()
    for column in range(columns + continuous):
        changed = plain.copy()
        changed[3, column] = 1
        assert not torch.allclose(output(changed), output(plain))


def test_the_published_zinc_network_has_the_published_size():
    settings = NetworkSettings.choose(
        model="kp-gin+", hops=8, layers=8, width=104, max_peripheral_pairs=50
    )
    atoms, bonds = (Vocabulary((tuple(range(size)),)) for size in (21, 3))
    # The original also has a table that it never reads, and rows for codes that never occur.
    unread, unused_codes = 36_400, (2 * 8 + 2 * 7 + 1) * 104
    assert (
        build_network(settings, atoms, bonds, 1).parameter_count == 499_099 - unread - unused_codes
    )


def test_the_published_sagin_has_the_published_size():
    settings = NetworkSettings.choose(model="sagin", width=256, layers=6)
    network = build_network(settings, Vocabulary.plain((21,)), Vocabulary.plain((3,)), 1)
    assert network.parameter_count == pytest.approx(2.31e6, rel=0.01)


def test_a_type_that_training_never_saw_adds_nothing(rng):
    settings = small_settings("gin")
    graphs = collect(assorted(rng))
    encoded = Vocabulary(((0, 2),)).encode(graphs.nodes)
    assert (encoded.types == np.choose(graphs.nodes.types, [0, -1, 1])).all()
    unseen = Graphs.from_edges([1], np.empty((0, 2), int), Attributes.of(1, [[-1]]))
    nodes = Batch.of(StructuredGraphs.of(unseen, settings)).nodes
    assert not untrained(settings).encoder(nodes).any()
