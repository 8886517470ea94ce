"""What each node adds to a network's output."""

import numpy as np
import torch
from torch import Tensor

from hopcut._graphs.arrays import Floats
from hopcut._nn.batch import Batch
from hopcut._nn.network import Network
from hopcut._structure.structured import StructuredGraphs
from hopcut._training.hardware import without_onednn
from hopcut._training.inference import batches

PATH_STEPS = 64


@without_onednn()
def node_contributions(network: Network, data: StructuredGraphs, output: int) -> Floats:
    """``[nodes]``: integrated gradients (Sundararajan et al. 2017), as the nodes' last states grow
    from zero. A graph's add up to its output, less that of an empty graph.
    """
    network.eval()
    each = batches(data, np.arange(len(data)), network.device)
    parts = [_contributions(network, batch, output).double().cpu().numpy() for batch in each]
    return np.concatenate([np.empty(0), *parts])


def _contributions(network: Network, batch: Batch, output: int) -> Tensor:
    assert network.pooling is not None
    with torch.no_grad():
        states = network.node_vectors(batch)
    with torch.enable_grad():
        pooled = network.pooling(states.requires_grad_(), batch)
        steps = (torch.arange(PATH_STEPS, device=states.device) + 0.5) / PATH_STEPS
        path = (steps[:, None, None] * pooled.detach()).requires_grad_()
        (slopes,) = torch.autograd.grad(network.head(path)[..., output].sum(), path)
        (per_node,) = torch.autograd.grad(pooled, states, slopes.mean(0))
    return (per_node * states.detach()).sum(1)
