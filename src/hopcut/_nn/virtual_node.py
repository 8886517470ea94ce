"""A node joined to all others, through which a graph's distant parts hear of each other."""

import torch
from torch import Tensor, nn

from hopcut._nn.batch import Batch
from hopcut._nn.dense import normalised_mlp
from hopcut._nn.readout import sum_by_graph


class VirtualNode(nn.Module):
    """z^1 is learned from 0, and z^(l+1) = MLP_l(z^l + Σ_v h(v)) for the input h of layer l.

    Shapes: z is ``[graphs, width]`` and h ``[nodes, width]``.
    """

    def __init__(self, layers: int, width: int) -> None:
        super().__init__()
        self.start = nn.Parameter(torch.zeros(width))
        self.updates = nn.ModuleList(normalised_mlp(width) for _ in range(layers - 1))

    def first(self, batch: Batch) -> Tensor:
        return self.start.expand(batch.graph_count, -1)

    def after(self, layer: int, z: Tensor, h: Tensor, batch: Batch) -> Tensor:
        out: Tensor = self.updates[layer](z + sum_by_graph(h, batch))
        return out
