"""The convolutions inside SAGNN (Zeng et al. 2023).

Each maps a state h ``[nodes, width]`` to the same shape. e is the edge's row of ``table``. An MLP
is Linear, BatchNorm, ReLU, Linear, as wide inside as its input.
"""

import torch
from torch import Tensor, nn

from hopcut._nn.batch import Batch
from hopcut._nn.dense import BatchNorm, Linear
from hopcut._ops.aggregate import rectified_sums

MAX_DEGREE = 127
"""Higher degrees share this one's embedding."""


def _mlp(inputs: int, outputs: int) -> nn.Sequential:
    # BatchNorm follows each Linear, and would cancel a bias.
    return nn.Sequential(
        Linear(inputs, inputs, bias=False),
        BatchNorm(inputs),
        nn.ReLU(inplace=True),
        Linear(inputs, outputs, bias=False),
    )


class GINELayer(nn.Module):
    """h'(v) = MLP((1 + ε) h(v) + Σ_u ReLU(h(u) + e)), with ε learned from 0"""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.epsilon, self.mlp = nn.Parameter(torch.zeros(1)), _mlp(width, width)

    def forward(self, h: Tensor, table: Tensor, batch: Batch) -> Tensor:
        out: Tensor = self.mlp(rectified_sums(h, table, batch.pairs).addcmul(1 + self.epsilon, h))
        return out


class PNALayer(nn.Module):
    """h'(v) = MLP[h(v), mean m, min m, max m, √(var m + 1e-5), Emb(degree)]

    over v's messages m = MLP[h(v), h(u), e]. Without messages the four statistics are those of 0.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.message, self.update = _mlp(3 * width, width), _mlp(6 * width, width)
        self.degrees = nn.Embedding(MAX_DEGREE + 1, width)

    def forward(self, h: Tensor, table: Tensor, batch: Batch) -> Tensor:
        pairs, targets = batch.pairs, batch.pairs.targets()
        ends = h.index_select(0, targets), h.index_select(0, pairs.sources)
        messages = self.message(torch.cat([*ends, table.index_select(0, pairs.codes)], dim=1))
        degree, index = pairs.starts[0].diff(), targets[:, None].expand_as(messages)
        zeros = messages.new_zeros(h.shape)

        def mean_of(rows: Tensor) -> Tensor:
            sums: Tensor = zeros.index_add(0, targets, rows)
            return sums / degree.clamp(min=1)[:, None]

        mean = mean_of(messages)
        spread = (mean_of((messages - mean.index_select(0, targets)).square()) + 1e-5).sqrt()
        low, high = (
            zeros.scatter_reduce(0, index, messages, way, include_self=False)
            for way in ("amin", "amax")
        )
        parts = [h, mean, low, high, spread, self.degrees(degree.clamp(max=MAX_DEGREE))]
        out: Tensor = self.update(torch.cat(parts, dim=1))
        return out
