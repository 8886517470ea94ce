"""The learned vector of a peripheral subgraph."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from hopcut._structure.peripheral import PeripheralShape


class PeripheralEncoder(nn.Module):
    """KP-GNN's equation 5, computed once for all layers:

        P = g(a) Σ_slots Linear[Emb(type), Emb(count)] + g(b) Linear[Emb_0(n_0), ..., Emb_r(n_r)]

    with learned scalars a and b. Shapes: ``[rows, 2 slots + radius + 1]`` to ``[rows, width]``.
    """

    def __init__(
        self, shape: PeripheralShape, edge_types: int, width: int, gate: Callable[[Tensor], Tensor]
    ) -> None:
        super().__init__()
        self.shape, self.gate = shape, gate
        self.types = nn.Embedding(edge_types + 1, width)
        self.counts = nn.Embedding(shape.max_edges + 1, width)
        self.edges = nn.Linear(2 * width, width)
        self.distances = nn.Embedding((shape.radius + 1) * (shape.max_pairs + 1), width)
        self.configuration = nn.Linear((shape.radius + 1) * width, width)
        self.gates = nn.Parameter(torch.randn(2))

    def forward(self, rows: Tensor) -> Tensor:
        slots, sizes = self.shape.slots, self.shape.radius + 1
        types, counts, configuration = rows.split([slots, slots, sizes], dim=1)
        edges = self.edges(torch.cat([self.types(types), self.counts(counts)], dim=2)).sum(1)
        offsets = torch.arange(sizes, device=rows.device) * (self.shape.max_pairs + 1)
        pairs = self.configuration(self.distances(configuration + offsets).flatten(1))
        a, b = self.gate(self.gates)
        out: Tensor = a * edges + b * pairs
        return out
