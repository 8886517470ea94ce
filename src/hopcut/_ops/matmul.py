"""Dense layers for AMD processors with AVX-512, on which torch's MKL runs at half speed."""

from typing import Any

import llvmlite.binding
import torch
from numba import prange, uint64
from torch import Tensor
from torch.nn import functional

from hopcut._graphs.arrays import Floats, Ints
from hopcut._lanes import LANES, load, store
from hopcut._ops.threads import cut_evenly, threaded

PAYS = llvmlite.binding.get_host_cpu_name().startswith("znver") and bool(
    llvmlite.binding.get_host_cpu_features().get("avx512f")
)
FEWEST_PRODUCTS, WIDEST = 2**20, 512
"""Below the first, calling costs more than it saves; the second is the widest measured."""
TILE, DEPTH = 8, 128
"""The rows whose sums stay in registers, and the terms that are added before they are stored"""


def linear(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """``functional.linear``"""
    suits = (
        PAYS
        and not torch.compiler.is_compiling()
        and x.is_cpu
        and x.dim() == 2
        and x.dtype == weight.dtype == torch.float32
        and len(x) * weight.numel() >= FEWEST_PRODUCTS
        and LANES <= min(weight.shape) <= max(weight.shape) <= WIDEST
        and not torch.is_autocast_enabled("cpu")
    )
    out: Tensor = _Linear.apply(x, weight, bias) if suits else functional.linear(x, weight, bias)
    return out


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(x, weight)
        return _product(x, weight.T, bias)

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        (x, weight), needed = ctx.saved_tensors, ctx.needs_input_grad
        product = torch.mm if torch.is_grad_enabled() else _product
        return (
            product(d_out, weight) if needed[0] else None,
            product(d_out.T, x) if needed[1] else None,
            d_out.sum(0) if needed[2] else None,
        )


def _product(a: Tensor, b: Tensor, bias: Tensor | None = None) -> Tensor:
    out = a.new_empty(len(a), b.shape[1])
    first = out.new_zeros(1, b.shape[1]) if bias is None else bias.detach()[None].contiguous()
    if not a.T.is_contiguous():
        a = a.contiguous()
    cuts = cut_evenly(len(a), b.numel() // DEPTH)
    _multiply(cuts, a.detach().numpy(), b.detach().contiguous().numpy(), first.numpy(), out.numpy())
    return out


@threaded
def _multiply(cuts: Ints, a: Floats, b: Floats, bias: Floats, out: Floats) -> None:
    """out = bias + a b. Past the end, a tile repeats its last row."""
    for part in prange(len(cuts) - 1):
        last = cuts[part + 1] - 1
        for start in range(0, len(b), DEPTH):
            for r0 in range(cuts[part], last + 1, TILE):
                r1, r2, r3 = min(r0 + 1, last), min(r0 + 2, last), min(r0 + 3, last)
                r4, r5, r6 = min(r0 + 4, last), min(r0 + 5, last), min(r0 + 6, last)
                r7 = min(r0 + 7, last)
                for lane in range(0, out.shape[1], LANES):
                    if start:
                        s0, s1, s2 = load(out, r0, lane), load(out, r1, lane), load(out, r2, lane)
                        s3, s4, s5 = load(out, r3, lane), load(out, r4, lane), load(out, r5, lane)
                        s6, s7 = load(out, r6, lane), load(out, r7, lane)
                    else:
                        s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = load(bias, 0, lane)
                    for k in range(uint64(start), uint64(min(start + DEPTH, len(b)))):
                        row = load(b, k, lane)
                        s0 += a[uint64(r0), k] * row
                        s1 += a[uint64(r1), k] * row
                        s2 += a[uint64(r2), k] * row
                        s3 += a[uint64(r3), k] * row
                        s4 += a[uint64(r4), k] * row
                        s5 += a[uint64(r5), k] * row
                        s6 += a[uint64(r6), k] * row
                        s7 += a[uint64(r7), k] * row
                    store(out, r0, lane, s0)
                    store(out, r1, lane, s1)
                    store(out, r2, lane, s2)
                    store(out, r3, lane, s3)
                    store(out, r4, lane, s4)
                    store(out, r5, lane, s5)
                    store(out, r6, lane, s6)
                    store(out, r7, lane, s7)
