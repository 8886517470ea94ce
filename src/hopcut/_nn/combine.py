"""Ways to merge ``[hops, nodes, width]`` into ``[nodes, width]`` (KP-GNN, appendix I)."""

import torch
from torch import Tensor, nn


class FixedCombine(nn.Module):
    """out = Σ_k θ_k ⊙ o_k, with the same θ for every node, so that a kernel can apply it."""

    def weights(self) -> Tensor:
        """θ, ``[hops, width]``."""
        raise NotImplementedError

    def forward(self, per_hop: Tensor) -> Tensor:
        return (self.weights()[:, None] * per_hop).sum(0)


class SingleHop(FixedCombine):
    """θ = 1."""

    ones: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("ones", torch.ones(1, width), persistent=False)

    def weights(self) -> Tensor:
        return self.ones


class GeometricCombine(FixedCombine):
    """θ = softmax over k of α (1 - α)^(k - 1), with a learned α per channel, as published."""

    def __init__(self, hops: int, width: int) -> None:
        super().__init__()
        self.hops = hops
        self.logit = nn.Parameter(torch.zeros(width))

    def weights(self) -> Tensor:
        alpha = self.logit.sigmoid()
        steps = torch.arange(self.hops, device=alpha.device)[:, None]
        return torch.softmax(alpha * (1 - alpha) ** steps, dim=0)


class PerHopGeometricCombine(FixedCombine):
    """θ_k = α_k (1 - α_k)^k, with one learned α per hop and channel, as the paper's text has it."""

    def __init__(self, hops: int, width: int) -> None:
        super().__init__()
        self.logit = nn.Parameter(torch.zeros(hops, width))

    def weights(self) -> Tensor:
        alpha = self.logit.sigmoid()
        steps = torch.arange(1, len(alpha) + 1, device=alpha.device)[:, None]
        return alpha * (1 - alpha) ** steps


class AttentionCombine(nn.Module):
    """out(v) = Σ_k softmax_k(score_k(v)) o_k(v)

    A bidirectional LSTM with one hidden unit per step runs along the first axis; a step's score is
    the sum of its outputs.
    """

    def __init__(self, steps: int, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, steps, bidirectional=True)

    def forward(self, per_step: Tensor) -> Tensor:
        scores = self.lstm(per_step)[0].sum(2, keepdim=True)
        return (torch.softmax(scores, dim=0) * per_step).sum(0)


def build_combine(name: str, hops: int, width: int) -> nn.Module:
    if hops == 1:
        return SingleHop(width)
    kinds = {
        "geometric": GeometricCombine,
        "geometric-per-hop": PerHopGeometricCombine,
        "attention": AttentionCombine,
    }
    combine: nn.Module = kinds[name](hops, width)
    return combine
