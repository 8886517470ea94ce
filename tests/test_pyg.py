import re
import runpy
import subprocess
import sys
from functools import partial
from pathlib import Path

import networkx as nx
import pytest
import torch
from torch.testing import assert_close
from torch_geometric import nn as stock
from torch_geometric.data import Batch, Data, InMemoryDataset
from torch_geometric.loader import DataLoader
from torch_geometric.transforms import Compose

import hopcut
from hopcut import HopcutError, nn
from hopcut._ops import threads
from hopcut._settings.architectures import ARCHITECTURES
from hopcut.transforms import KHop, Substructures
from tests.graphs import TYPES, as_data, assorted, relabelled
from tests.networks import batch_of, small_settings

BOTH = Compose([KHop(hops=3), Substructures()])
TYPED = {"node_types": [TYPES], "edge_types": [TYPES]}


def batch(graphs, transform=BOTH):
    return Batch.from_data_list([transform(as_data(graph)) for graph in graphs])


def small(name, **options):
    hops = {} if "hops" in ARCHITECTURES[name].unread else {"hops": 3}
    network = nn.build_model(name, out_channels=2, layers=3, width=12, **hops | options)
    return network.double().eval()


def assert_same_data(a, b):
    assert set(a.keys()) == set(b.keys())
    for name, value in a.to_dict().items():
        assert torch.equal(value, b[name]) if torch.is_tensor(value) else value == b[name]


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_pyg_batches_give_what_the_native_path_gives(name, rng):
    graphs, network = [*assorted(rng), nx.empty_graph(0)], small(name, **TYPED)
    deeper = Compose([KHop(hops=4), Substructures()])
    native = network._network(batch_of(graphs, small_settings(name)))
    assert_close(network(batch(graphs, deeper)), native)
    assert_close(network(BOTH(as_data(graphs[6]))), native[6:7])


def test_features_that_were_not_declared_have_no_say(rng):
    graphs, network = assorted(rng), small("kp-gin+")
    bare = [nx.from_numpy_array(nx.to_numpy_array(graph)) for graph in graphs]
    assert_close(network(batch(graphs)), network(batch(bare)))
    plain = as_data(nx.complete_graph(6))
    more_types_than_slots = plain.clone().update({"edge_attr": plain.edge_index.sum(0) % 5})
    assert_close(network(BOTH(more_types_than_slots)), network(BOTH(plain)))


def test_a_whole_batch_can_be_transformed(rng):
    graphs, network = assorted(rng), small("hopcut", **TYPED)
    assert_close(network(BOTH(batch(graphs, lambda data: data))), network(batch(graphs)))


def test_an_adjacency_matrix_is_not_taken_for_no_edges():
    data = Data(adj_t=torch.ones(3, 3).to_sparse(), num_nodes=3)
    for reader in (KHop(), small("gin")):
        with pytest.raises(HopcutError, match="must be in edge_index"):
            reader(data)


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_autocast_stays_near_full_precision(name, rng):
    network, data = small(name, **TYPED).float(), batch(assorted(rng))
    with torch.autocast("cpu", torch.bfloat16):
        rough = network(data)
    exact = network(data)
    assert (rough - exact).abs().max() < 0.05 * exact.abs().max()


def test_loops_and_repeated_and_one_way_edges_follow_the_one_rule():
    network, clean = small("hopcut"), as_data(nx.cycle_graph(3))
    messy = Data(edge_index=torch.tensor([[0, 0, 1, 1, 2], [1, 1, 1, 2, 0]]), num_nodes=3)
    assert_close(network(BOTH(messy)), network(BOTH(clean)))


def test_transforms_leave_the_graph_alone_and_unbatch(rng):
    originals = [as_data(graph) for graph in assorted(rng)]
    transformed = [BOTH(data) for data in originals]
    unbatched = Batch.from_data_list(transformed).to_data_list()
    for original, data, restored in zip(originals, transformed, unbatched, strict=True):
        assert all(data[name] is original[name] for name in ("x", "edge_index", "edge_attr"))
        assert "hop_index" not in original
        assert_same_data(data, restored)


class Stored(InMemoryDataset):
    processed_file_names = "graphs.pt"

    def __init__(self, root, graphs=()):
        self.graphs = graphs
        super().__init__(root, pre_transform=BOTH, log=False)
        self.load(self.processed_paths[0])

    def process(self):
        self.save([self.pre_transform(as_data(g)) for g in self.graphs], self.processed_paths[0])


def test_a_stored_data_set_reopens_in_another_process(tmp_path, rng):
    graphs = assorted(rng)
    Stored(tmp_path, graphs)
    script = (
        "import sys; sys.path[:] = sys.argv[2:]; from tests.test_pyg import *;"
        "torch.save(Batch.from_data_list(list(Stored(sys.argv[1]))), sys.argv[1] + '/batch.pt')"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path, *sys.path], check=True)
    assert_same_data(torch.load(tmp_path / "batch.pt", weights_only=False), batch(graphs))


class OnTheFly(list):
    def __getitem__(self, index):
        return BOTH(super().__getitem__(index))


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("context", torch.multiprocessing.get_all_start_methods()[:2])
def test_workers_give_the_same_batches_after_a_parallel_kernel(context, rng, monkeypatch):
    graphs = assorted(rng)
    monkeypatch.setattr(threads, "CELLS_PER_THREAD", 1)
    torch.set_num_threads(2)
    small("hopcut")(batch(graphs))
    data = OnTheFly(map(as_data, graphs))
    with_workers = DataLoader(data, 5, num_workers=2, multiprocessing_context=context, timeout=120)
    for a, b in zip(with_workers, DataLoader(data, 5), strict=True):
        assert_same_data(a, b)


def continuous(graphs):
    data = batch(graphs)
    data.x = torch.randn(data.num_nodes, 2, dtype=torch.float64, requires_grad=True)
    data.edge_attr = torch.randn(data.num_edges, 3, dtype=torch.float64, requires_grad=True)
    return data


@pytest.mark.parametrize("name", ["hopcut", "kp-gin+", "kp-gcn", "sagin"])
def test_first_and_second_derivatives_reach_the_features(name):
    network, data = small(name, in_channels=2, edge_channels=3), continuous([nx.bull_graph()])

    def function(x, edge_attr):
        return network(data.update({"x": x, "edge_attr": edge_attr}))

    inputs = data.x, data.edge_attr
    assert all(g.any() for g in torch.autograd.grad(function(*inputs).sum(), inputs))
    assert torch.autograd.gradcheck(function, inputs, fast_mode=True)
    assert torch.autograd.gradgradcheck(function, inputs, fast_mode=True)
    plain, traced = (
        torch.autograd.grad(function(*inputs).sum(), inputs, create_graph=on)
        for on in (False, True)
    )
    assert_close(plain, traced)


@pytest.mark.parametrize("name", ["hopcut", "kp-gin+"])
def test_torch_compile_changes_no_result(name, rng):
    network, data = small(name, in_channels=2, edge_channels=3), continuous(assorted(rng))
    outputs = [module(data) for module in (network, torch.compile(network, backend="aot_eager"))]
    assert_close(*outputs)
    assert_close(*(torch.autograd.grad(out.sum(), data.x) for out in outputs))


@pytest.mark.parametrize("kind", [name for name in nn.__all__ if name.endswith("Conv")])
def test_each_conv_follows_its_nodes(kind, rng):
    conv, graph = getattr(nn, kind)(5, 12, hops=3, edge_types=[TYPES]).double(), assorted(rng)[9]
    (copy, order), x = relabelled(graph, rng), torch.randn(12, 5).double()

    def run(x, graph):
        return conv([x, 2 * x, 3 * x] if "Plus" in kind else x, batch([graph]))

    out = run(x, graph)
    assert out.shape == (12, 12)
    assert_close(run(x[order.argsort()], copy)[order], out)


@pytest.mark.parametrize(
    ("conv", "options"),
    [
        (lambda w: stock.GCNConv(w, w), {}),
        (lambda w: stock.SAGEConv(w, w), {}),
        (lambda w: stock.TransformerConv(w, w), {}),
        (lambda w: stock.GATv2Conv(w, w, edge_dim=w), TYPED),
        (lambda w: stock.GINEConv(torch.nn.Linear(w, w)), TYPED),
    ],
)
def test_sagnn_wraps_stock_convolutions(conv, options, rng):
    network = nn.SAGNN(conv, out_channels=2, layers=2, width=8, **options).double().eval()
    graphs = assorted(rng)
    copies = [relabelled(graph, rng)[0] for graph in graphs]
    out = network(batch(graphs, Substructures()))
    assert len(out.unique(dim=0)) == len(graphs)
    assert_close(network(batch(copies, Substructures())), out)


def test_layers_refuse_what_they_would_misread():
    with pytest.raises(HopcutError, match="give it edge_dim"):
        nn.SAGNN(lambda w: stock.GATConv(w, w), **TYPED)
    with pytest.raises(HopcutError, match=r"in_channels are \[3, 4\]"):
        nn.HopcutConv(4, 4, hops=3)(torch.ones(3, 1), batch([nx.path_graph(3)]))


def test_a_node_level_network_has_a_row_for_each_node():
    assert small("hopcut", node_level=True)(batch([nx.path_graph(3)] * 2)).shape == (6, 2)


def without_an_edge(data):
    data = BOTH(data)
    data.edge_index = data.edge_index[:, (data.edge_index != 0).all(0)]
    return data


@pytest.mark.parametrize(
    ("options", "transform", "message"),
    [
        ({}, Substructures(), "apply hopcut.transforms.KHop"),
        ({}, KHop(3), "apply hopcut.transforms.Substructures"),
        ({}, KHop(2), "has hops=3, but KHop had hops=2"),
        ({"kernel": "gd"}, BOTH, "KHop had kernel=spd"),
        ({}, Compose([KHop(3), Substructures(cut_encoding=False)]), "had cut_encoding=False"),
        ({"in_channels": 4}, BOTH, r"needs x of shape \[5, 4\]"),
        ({}, without_an_edge, "have changed since KHop"),
        ({}, KHop(3, max_pairs=5), "lower hops or raise max_pairs"),
        ({"epochs": 3}, BOTH, "no effect"),
        ({"node_level": True, "pooling": "max"}, BOTH, "no effect"),
        ({"node_types": 28}, BOTH, r"as in \[28\]"),
    ],
)
def test_a_mismatch_is_named(options, transform, message):
    with pytest.raises(HopcutError, match=message):
        small("hopcut", **options)(batch([nx.cycle_graph(5)], transform))


@pytest.mark.parametrize(
    ("example", "expected"),
    [("own_loop", "10 of 10"), ("own_network", r"(9\d|100)%"), ("sagnn_around_gcn", r"\[0, 1\]")],
)
def test_examples(example, expected, capsys):
    runpy.run_path(str(Path(__file__).parents[1] / "examples" / f"{example}.py"))
    assert re.search(expected, capsys.readouterr().out)


CONVS = [nn.KPGINConv, nn.KPGCNConv, nn.KPSAGEConv, nn.KPGINPlusConv, nn.HopcutConv]


@pytest.mark.parametrize(
    "build",
    [
        *(partial(conv, 5, 6, 2) for conv in CONVS),
        *(partial(small, name, **TYPED) for name in ("hopcut", "kp-gin+", "sapna")),
        lambda: nn.SAGNN(lambda width: stock.GCNConv(width, width), 3, width=6, layers=2),
    ],
)
def test_a_reset_leaves_nothing_of_training(build):
    module = build()
    before = list(module.parameters())
    for tensor in module.state_dict().values():
        tensor.fill_(777)
    module.reset_parameters()
    assert not any((tensor == 777).any() for tensor in module.state_dict().values())
    assert all(a is b for a, b in zip(before, module.parameters(), strict=True))


def test_edges_dropped_after_substructures_are_noticed():
    data = Substructures()(as_data(nx.cycle_graph(5)))
    data.edge_index = data.edge_index[:, :4]
    with pytest.raises(HopcutError, match="changed since Substructures"):
        small("sagin")(data)


def test_directions_that_differ_get_a_warning(caplog):
    data = as_data(nx.path_graph(3))
    hopcut.distinguish(data, data)
    assert not caplog.text
    data.edge_attr = torch.arange(4)
    hopcut.distinguish(data, data)
    assert "other direction" in caplog.text
    with pytest.warns(UserWarning, match="other direction"):
        KHop()(data)


def test_a_layer_needs_no_say_in_the_steps_of_the_cut():
    conv, x, graph = nn.HopcutConv(4, 4, 2), torch.randn(5, 4), as_data(nx.cycle_graph(5))
    a, b = (conv(x, Substructures(cut_steps=steps)(KHop(2)(graph))) for steps in (8, 16))
    assert_close(a, b)


@pytest.mark.parametrize(
    ("options", "cause"), [({"model": "kp-gin"}, "set twice"), ({"out_channels": 0}, "at least 1")]
)
def test_senseless_arguments_are_refused(options, cause):
    with pytest.raises(HopcutError, match=cause):
        nn.build_model("gin", **options)
