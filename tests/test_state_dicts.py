"""Weights that a user saved from ``hopcut.nn`` must keep loading, and keep their meaning."""

import networkx as nx
import pytest
import torch
from safetensors.torch import load_file
from torch.testing import assert_close
from torch_geometric.nn import GCNConv

from hopcut import nn
from hopcut._settings.architectures import ARCHITECTURES
from hopcut.transforms import KHop, Substructures
from tests.graphs import as_data
from tests.tables import DATA

STORED = DATA / "state-dicts.safetensors"
"""Under each name, a ``state_dict()`` and the ``output`` that it gave. Never write it anew."""
CONVS = ["KPGINConv", "KPGCNConv", "KPSAGEConv", "KPGINPlusConv", "HopcutConv"]
NAMES = [*CONVS, "SAGNN", *ARCHITECTURES]


def build(name):
    if name in CONVS:
        return getattr(nn, name)(3, 4, 2, edge_types=[1])
    if name == "SAGNN":
        return nn.SAGNN(lambda width: GCNConv(width, width), 3, width=4, layers=2)
    hops = {} if "hops" in ARCHITECTURES[name].unread else {"hops": 2}
    return nn.build_model(name, 3, edge_types=[1], width=4, layers=2, **hops)


def output(name, module):
    data = Substructures()(KHop(2)(as_data(nx.lollipop_graph(4, 3))))
    data.x = torch.arange(21.0).sin().view(7, 3)
    states = [data.x.cos(), data.x] if name == "KPGINPlusConv" else data.x
    return module.eval()(states, data) if name in CONVS else module.eval()(data)


@pytest.mark.parametrize("name", NAMES)
def test_a_stored_state_dict_gives_its_output(name):
    stored = load_file(STORED).items()
    own = {key.partition("/")[2]: value for key, value in stored if key.startswith(f"{name}/")}
    expected, module = own.pop("output"), build(name)
    module.load_state_dict(own)
    assert_close(output(name, module), expected, rtol=1e-4, atol=1e-4)
