"""Untrained networks in float64, for graphs from ``tests.graphs``."""

import torch

from hopcut._graphs.vocabulary import Vocabulary
from hopcut._nn.batch import Batch
from hopcut._nn.build import build_network
from hopcut._settings.architectures import ARCHITECTURES
from hopcut._settings.network import NetworkSettings
from hopcut._structure.structured import StructuredGraphs
from tests.graphs import TYPES, collect

VOCABULARY = Vocabulary((tuple(range(TYPES)),))


def small_settings(model, **changes):
    hops = {} if "hops" in ARCHITECTURES[model].unread else {"hops": 3}
    return NetworkSettings.choose(model=model, **{"layers": 3, "width": 12} | hops | changes)


def untrained(settings, outputs=4):
    """No weight is left at 0 or 1, where it could hide a mistake."""
    network = build_network(settings, VOCABULARY, VOCABULARY, outputs).double().eval()
    with torch.no_grad():
        for parameter in network.parameters():
            parameter.add_(0.2 * torch.randn_like(parameter))
    return network


def batch_of(graphs, settings):
    return Batch.of(StructuredGraphs.of(collect(graphs), settings))
