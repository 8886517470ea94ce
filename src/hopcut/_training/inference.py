"""Running a trained network over many graphs."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from hopcut._graphs.arrays import Ints
from hopcut._nn.batch import Batch
from hopcut._nn.network import Network
from hopcut._structure.structured import StructuredGraphs
from hopcut._training.hardware import without_onednn

BATCH_NODES = 2048
"""Small enough for a layer's states to stay in the processor's cache"""


@torch.no_grad()
@without_onednn()
def network_outputs(networks: Sequence[Network], data: StructuredGraphs, graphs: Ints) -> Tensor:
    """``[graphs or their nodes, outputs, networks]``, on the CPU."""
    for network in networks:
        network.eval()
    outputs = [
        torch.stack([network(batch) for network in networks], dim=2).cpu()
        for batch in batches(data, graphs, networks[0].device)
    ]
    nothing = torch.empty(0, networks[0].output_layer.out_features, len(networks))
    return torch.cat([nothing, *outputs])


@torch.no_grad()
@without_onednn()
def network_embeddings(network: Network, data: StructuredGraphs) -> Tensor:
    """``[graphs or their nodes, channels]``, on the CPU."""
    network.eval()
    each = batches(data, np.arange(len(data)), network.device)
    vectors = [network.embed(batch).cpu() for batch in each]
    return torch.cat([torch.empty(0, network.embedding_width), *vectors])


def batches(data: StructuredGraphs, graphs: Ints, device: torch.device) -> Iterator[Batch]:
    sizes = np.diff(data.graphs.node_starts)[graphs]
    cuts = np.flatnonzero(np.diff(sizes.cumsum() // BATCH_NODES)) + 1
    for part in np.split(graphs, cuts) if len(graphs) else ():
        yield Batch.of(data.take(part), device)
