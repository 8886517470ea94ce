"""Dense building blocks."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from hopcut._ops.gelu import gelu
from hopcut._ops.matmul import linear


class Linear(nn.Linear):
    """``nn.Linear`` for layers that see every node."""

    def forward(self, x: Tensor) -> Tensor:
        return linear(x, self.weight, self.bias)


class GELU(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return gelu(x)


class BatchNorm(nn.BatchNorm1d):
    """Batch normalisation of ``[rows, width]``. A single row uses the running statistics.

    With those, a channel that never varied in training gives its bias, as it did then. Dividing by
    its spread would blow up a ring size never seen, or the rounding errors on regular graphs.
    """

    def forward(self, rows: Tensor) -> Tensor:
        if self.training and len(rows) > 1:
            return super().forward(rows)
        assert self.running_mean is not None and self.running_var is not None
        # Copies, because autograd keeps these and a later batch would update them in place.
        mean = self.running_mean.clone()
        variance = self.running_var.masked_fill(self._never_varied(self.running_var), torch.inf)
        return functional.batch_norm(rows, mean, variance, self.weight, self.bias, eps=self.eps)

    def _never_varied(self, variance: Tensor) -> Tensor:
        """The running variance starts at 1, and then holds only what is left of that."""
        assert self.num_batches_tracked is not None and self.momentum is not None
        left = (1 - self.momentum) ** self.num_batches_tracked
        return (self.num_batches_tracked > 0) & (variance < left * (1 + 1e-5) + self.eps**2)


def normalised_mlp(width: int) -> nn.Sequential:
    """(Linear, BatchNorm, ReLU) twice, ``[rows, width]`` to the same."""
    return nn.Sequential(
        *(Linear(width, width), BatchNorm(width), nn.ReLU(inplace=True)),
        *(Linear(width, width), BatchNorm(width), nn.ReLU(inplace=True)),
    )


class PerHopLinear(nn.Module):
    """out[k] = x[k] W_k + b_k, from ``[hops, nodes, inputs]`` to ``[hops, nodes, outputs]``."""

    def __init__(self, hops: int, inputs: int, outputs: int) -> None:
        super().__init__()
        # KP-GNN's initialisation, whose fan-in is the size of a whole matrix.
        bound = 1 / math.sqrt(inputs * outputs)
        weight = torch.empty(hops, inputs, outputs).uniform_(-bound, bound) * math.sqrt(6)
        self.weight = nn.Parameter(weight)
        self.bias = nn.Parameter(torch.empty(hops, 1, outputs).uniform_(-bound, bound))

    def forward(self, x: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, x, self.weight)


class RunningMean(nn.Module):
    """The mean of the numbers that it was called with in training, and 1 before the first."""

    mean: Tensor
    count: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.ones(()))
        self.register_buffer("count", torch.zeros((), dtype=torch.int64))

    def forward(self, value: float) -> Tensor:
        if self.training:
            self.count += 1
            self.mean += (value - self.mean) / self.count
        return self.mean.clone()
