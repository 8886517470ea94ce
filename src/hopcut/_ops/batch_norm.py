"""Batch normalisation and the ReLU after it, in two passes over the rows each way."""

from typing import Any

import numpy as np
import torch
from numba import prange
from torch import Tensor
from torch.nn import functional

from hopcut._graphs.arrays import Floats, Ints
from hopcut._ops.cpu import stand_ins
from hopcut._ops.lanes import LANES, accumulate, load, store, where_less
from hopcut._ops.threads import cut_evenly, threaded

BLOCK = 64
"""Rows are summed so many at a time, and the blocks' sums in float64."""


class RectifiedBatchNorm(torch.autograd.Function):
    """ReLU(weight (x - mean) / √(variance + eps) + bias), and the columns' mean and variance."""

    @staticmethod
    def forward(
        ctx: Any, x: Tensor, weight: Tensor, bias: Tensor, eps: float
    ) -> tuple[Tensor, Tensor, Tensor]:
        rows, cuts = x.detach().contiguous().numpy(), _cuts(x)
        # Around the first block's mean, so that the squares do not cancel.
        centre = rows[:BLOCK].mean(0, keepdims=True)
        offset, square = _means(_sum_moments, cuts, rows, centre)
        mean, variance = centre[0] + offset, np.maximum(square - offset**2, 0)
        inverse = (variance + eps) ** -0.5
        gain = weight.detach().numpy() * inverse
        terms = np.array([mean, gain, bias.detach().numpy(), inverse], rows.dtype)
        out = x.new_empty(x.shape)
        _normalise(cuts, rows, terms, out.numpy())
        ctx.terms, ctx.eps = terms, eps
        ctx.save_for_backward(x, weight, bias)
        statistics = torch.from_numpy(mean).to(x.dtype), torch.from_numpy(variance).to(x.dtype)
        ctx.mark_non_differentiable(*statistics)
        return out, *statistics

    @staticmethod
    def backward(ctx: Any, d_out: Tensor, *_: Tensor) -> tuple[Tensor | None, ...]:
        if torch.is_grad_enabled():
            x, weight, bias = inputs = stand_ins(ctx)
            out = functional.batch_norm(x, None, None, weight, bias, True, eps=ctx.eps).relu()
            return *torch.autograd.grad(out, inputs, d_out, create_graph=True), None
        x = ctx.saved_tensors[0]
        rows, d_rows, cuts = x.detach().contiguous().numpy(), d_out.contiguous().numpy(), _cuts(x)
        passed, along = _means(_sum_gradients, cuts, rows, ctx.terms, d_rows)
        inverse, d_x = ctx.terms[3], x.new_empty(x.shape)
        pulls = np.array([passed, along * inverse**2], rows.dtype)
        _gradient(cuts, rows, ctx.terms, pulls, d_rows, d_x.numpy())
        d_weight, d_bias = torch.from_numpy(np.array([along * inverse, passed]) * len(x)).to(
            x.dtype
        )
        return d_x, d_weight, d_bias, None


def _cuts(x: Tensor) -> Ints:
    """Between blocks, which the kernels count in."""
    return cut_evenly(-(-len(x) // BLOCK), BLOCK * x.shape[1])


def _means(kernel: Any, cuts: Ints, rows: Floats, *more: Floats) -> Floats:
    """``[2, width]``"""
    sums = np.zeros((2 * cuts[-1], rows.shape[1]), rows.dtype)
    kernel(cuts, rows, *more, sums)
    means: Floats = sums.reshape(-1, 2, rows.shape[1]).sum(0, dtype=float) / len(rows)
    return means


@threaded
def _sum_moments(cuts: Ints, x: Floats, centre: Floats, sums: Floats) -> None:
    for part in prange(len(cuts) - 1):
        for row in range(cuts[part] * BLOCK, min(cuts[part + 1] * BLOCK, len(x))):
            for lane in range(0, x.shape[1], LANES):
                centred = load(x, row, lane) - load(centre, 0, lane)
                accumulate(sums, row // BLOCK * 2, lane, centred)
                accumulate(sums, row // BLOCK * 2 + 1, lane, centred * centred)


@threaded
def _normalise(cuts: Ints, x: Floats, terms: Floats, out: Floats) -> None:
    for part in prange(len(cuts) - 1):
        for row in range(cuts[part] * BLOCK, min(cuts[part + 1] * BLOCK, len(x))):
            for lane in range(0, x.shape[1], LANES):
                centred = load(x, row, lane) - load(terms, 0, lane)
                y = centred * load(terms, 1, lane) + load(terms, 2, lane)
                store(out, row, lane, where_less(y, 0, 0, y))


@threaded
def _sum_gradients(cuts: Ints, x: Floats, terms: Floats, d_out: Floats, sums: Floats) -> None:
    for part in prange(len(cuts) - 1):
        for row in range(cuts[part] * BLOCK, min(cuts[part + 1] * BLOCK, len(x))):
            for lane in range(0, x.shape[1], LANES):
                centred = load(x, row, lane) - load(terms, 0, lane)
                y = centred * load(terms, 1, lane) + load(terms, 2, lane)
                passed = where_less(0, y, load(d_out, row, lane), 0)
                accumulate(sums, row // BLOCK * 2, lane, passed)
                accumulate(sums, row // BLOCK * 2 + 1, lane, passed * centred)


@threaded
def _gradient(
    cuts: Ints, x: Floats, terms: Floats, pulls: Floats, d_out: Floats, d_x: Floats
) -> None:
    for part in prange(len(cuts) - 1):
        for row in range(cuts[part] * BLOCK, min(cuts[part + 1] * BLOCK, len(x))):
            for lane in range(0, x.shape[1], LANES):
                centred, gain = load(x, row, lane) - load(terms, 0, lane), load(terms, 1, lane)
                passed = where_less(
                    0, centred * gain + load(terms, 2, lane), load(d_out, row, lane), 0
                )
                pull = load(pulls, 0, lane) + centred * load(pulls, 1, lane)
                store(d_x, row, lane, gain * (passed - pull))
