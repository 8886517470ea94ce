"""GELU in one pass. Without oneDNN, torch's takes as long as the dense layer before it."""

from typing import Any

import torch
from numba import prange
from torch import Tensor
from torch.nn import functional

from hopcut._graphs.arrays import Floats, Ints
from hopcut._lanes import LANES, load, store
from hopcut._ops.gaussian import gaussian
from hopcut._ops.threads import cut_evenly, threaded

FEWEST_CELLS = 2**14
"""Below this, calling costs more than it saves."""


def gelu(x: Tensor) -> Tensor:
    """``functional.gelu``"""
    suits = (
        not torch.compiler.is_compiling()
        and x.is_cpu
        and x.dim() == 2
        and x.dtype == torch.float32
        and x.numel() >= FEWEST_CELLS
    )
    out: Tensor = _GELU.apply(x) if suits else functional.gelu(x)
    return out


class _GELU(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        ctx.save_for_backward(x)
        out = x.new_empty(x.shape)
        _values(cut_evenly(*x.shape), x.detach().contiguous().numpy(), out.numpy())
        return out

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> Tensor:
        (x,) = ctx.saved_tensors
        if torch.is_grad_enabled():
            traced: Tensor = torch.ops.aten.gelu_backward(d_out, x)
            return traced
        d_x: Tensor = x.new_empty(x.shape)
        inputs = (tensor.detach().contiguous().numpy() for tensor in (x, d_out))
        _gradients(cut_evenly(*x.shape), *inputs, d_x.numpy())
        return d_x


@threaded
def _values(cuts: Ints, x: Floats, out: Floats) -> None:
    for part in prange(len(cuts) - 1):
        for row in range(cuts[part], cuts[part + 1]):
            for lane in range(0, x.shape[1], LANES):
                value = load(x, row, lane)
                store(out, row, lane, value * gaussian(value)[0])


@threaded
def _gradients(cuts: Ints, x: Floats, d_out: Floats, d_x: Floats) -> None:
    for part in prange(len(cuts) - 1):
        for row in range(cuts[part], cuts[part + 1]):
            for lane in range(0, x.shape[1], LANES):
                value = load(x, row, lane)
                below, density = gaussian(value)
                store(d_x, row, lane, load(d_out, row, lane) * (below + value * density))
