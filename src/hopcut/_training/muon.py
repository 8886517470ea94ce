"""Muon (Jordan et al. 2024): momentum whose matrix is made nearly orthogonal before each step."""

import math
from collections import defaultdict
from collections.abc import Iterable

import llvmlite.binding
import torch
from torch import Tensor

from hopcut._training.hardware import onednn

MOMENTUM = 0.95
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
ITERATIONS = 5
HAS_BFLOAT16 = bool(llvmlite.binding.get_host_cpu_features().get("avx512bf16"))


class Muon(torch.optim.Optimizer):
    """``torch.optim.Muon`` with ``match_rms_adamw``, but batched by shape.

    torch's own always works in bfloat16, which on a CPU without such instructions costs as much as
    the backward pass. A parameter may also be a stack of matrices.
    """

    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        by_shape = defaultdict(list)
        for matrix in group["params"]:
            if matrix.grad is not None:
                by_shape[matrix.shape].append(matrix)
        for shape, matrices in by_shape.items():
            directions = torch.stack([self._nesterov(matrix) for matrix in matrices])
            updates = orthogonalise(directions.flatten(0, -3)).view_as(directions)
            # This size gives the entries of an update the spread of Adam's, so one rate suits both.
            size = 0.2 * math.sqrt(max(shape[-2:]))
            for matrix, update in zip(matrices, updates, strict=True):
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.add_(update, alpha=-group["lr"] * size)

    def _nesterov(self, matrix: Tensor) -> Tensor:
        assert matrix.grad is not None
        state = self.state[matrix]
        if not state:
            state["momentum"] = torch.zeros_like(matrix)
        return matrix.grad.lerp(state["momentum"].lerp_(matrix.grad, 1 - MOMENTUM), MOMENTUM)


@onednn(True)
def orthogonalise(matrices: Tensor) -> Tensor:
    """Bring the singular values of ``[count, rows, columns]`` near 1 by X ← aX + (bA + cA²)X."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalise(matrices.mT).mT
    a, b, c = NEWTON_SCHULZ
    x: Tensor = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    if (
        HAS_BFLOAT16
        and x.is_cpu
        and x.dtype == torch.float32
        and torch.backends.mkldnn.is_available()
    ):
        x = x.bfloat16()
    for _ in range(ITERATIONS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.to(matrices.dtype)
