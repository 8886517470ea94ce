"""From the layers' states to one vector per node, and from nodes to one vector per graph."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from hopcut._nn.batch import Batch
from hopcut._nn.combine import AttentionCombine
from hopcut._ops.matmul import linear


class JumpingKnowledge(nn.Module):
    """out = ReLU(Linear(merge(h^0, ..., h^L))), each ``[nodes, width]``.

    The merge takes the last state, or their concatenation, sum, mean or attention-weighted sum.
    """

    def __init__(self, mode: str, states: int, width: int) -> None:
        super().__init__()
        self.mode = mode
        self.attention = AttentionCombine(states, width) if mode == "attention" else None
        self.linear = nn.Linear(width * states if mode == "concat" else width, width)

    def forward(self, states: Sequence[Tensor]) -> Tensor:
        if self.mode == "concat":
            # Block by block, because writing the concatenation costs as much as multiplying it.
            first, *blocks = self.linear.weight.chunk(len(states), 1)
            out = linear(states[0], first, self.linear.bias)
            for state, block in zip(states[1:], blocks, strict=True):
                out += linear(state, block, None)
            return out.relu_()
        if self.attention is not None:
            merged = self.attention(torch.stack(list(states)))
        elif self.mode == "last":
            merged = states[-1]
        else:
            merged = sum(states[1:], states[0]) / (len(states) if self.mode == "mean" else 1)
        return torch.relu(self.linear(merged))


def sum_by_graph(rows: Tensor, batch: Batch) -> Tensor:
    """``[nodes, width]`` to ``[graphs, width]``."""
    return rows.new_zeros(batch.graph_count, rows.shape[1]).index_add_(0, batch.graph_of_node, rows)


def _max_by_graph(rows: Tensor, batch: Batch) -> Tensor:
    index = batch.graph_of_node[:, None].expand_as(rows)
    empty = rows.new_zeros(batch.graph_count, rows.shape[1])
    return empty.scatter_reduce(0, index, rows, "amax", include_self=False)


class Pooling(nn.Module):
    """The sum, mean or maximum over each graph's nodes, or Σ_v softmax_v(Linear(h(v))) h(v).

    Shapes: ``[nodes, width]`` to ``[graphs, width]``. A graph without nodes gets zeros.
    """

    def __init__(self, mode: str, width: int) -> None:
        super().__init__()
        self.mode = mode
        # A bias would cancel in the softmax.
        self.gate = nn.Linear(width, 1, bias=False) if mode == "attention" else None

    def forward(self, h: Tensor, batch: Batch) -> Tensor:
        if self.gate is not None:
            scores = self.gate(h)
            weights = (scores - _max_by_graph(scores.detach(), batch)[batch.graph_of_node]).exp()
            totals = sum_by_graph(weights, batch)
            return sum_by_graph(weights * h, batch) / torch.where(totals > 0, totals, 1)
        if self.mode == "max":
            return _max_by_graph(h, batch)
        if self.mode == "mean":
            return sum_by_graph(h, batch) / batch.pairs.node_starts.diff().clamp(min=1)[:, None]
        return sum_by_graph(h, batch)
