"""Running a trained network over many graphs."""

import numpy as np
import torch
from torch import Tensor

from hopcut._graphs.arrays import Ints
from hopcut._nn.batch import Batch
from hopcut._nn.network import Network
from hopcut._structure.structured import StructuredGraphs

BATCH_NODES = 2048
"""Small enough for a layer's states to stay in the processor's cache"""


@torch.no_grad()
def network_outputs(network: Network, data: StructuredGraphs, graphs: Ints) -> Tensor:
    """``[graphs or their nodes, outputs]``, on the CPU."""
    network.eval()
    sizes = np.diff(data.graphs.node_starts)[graphs]
    cuts = np.flatnonzero(np.diff(sizes.cumsum() // BATCH_NODES)) + 1
    outputs = [torch.empty(0, network.output_layer.out_features)]
    for part in np.split(graphs, cuts) if len(graphs) else ():
        outputs.append(network(Batch.of(data.take(part), network.device)).cpu())
    return torch.cat(outputs)
