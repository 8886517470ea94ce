"""The Triton kernels as autograd functions, with the signatures of the reference."""

from collections.abc import Sequence
from typing import Any

import torch
import triton
from torch import Tensor
from torch.autograd.function import once_differentiable

from hopcut._ops import gpu_kernels, reference
from hopcut._ops.gpu_kernels import ADD, MULTIPLY, RECTIFY
from hopcut._ops.pairs import Pairs

NODES, MOST_LANES = 32, 64
"""The size of a program's tile"""


def hop_sums(states: Tensor, table: Tensor, pairs: Pairs, scale: Tensor | None = None) -> Tensor:
    sums = torch.stack([
        _Sums.apply(pairs, [hop], ADD, None if scale is None else scale[hop], state, table)
        for hop, state in enumerate(states)
    ])  # fmt: skip
    return sums if scale is None else sums * scale[: len(sums), :, None]


def mixed_hop_sums(
    states: Sequence[Tensor],
    table: Tensor,
    pairs: Pairs,
    weights: Tensor,
    extra: Tensor,
    extra_index: Tensor,
) -> Tensor:
    sums = hop_sums(torch.stack(list(states)), table, pairs)
    return reference.mix(sums, weights, extra, extra_index)


def pair_sums(state: Tensor, table: Tensor, pairs: Pairs, multiply: bool) -> Tensor:
    hops, mode = range(len(pairs.starts)), MULTIPLY if multiply else RECTIFY
    sums: Tensor = _Sums.apply(pairs, hops, mode, None, state, table)
    return sums


class _Sums(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        pairs: Pairs,
        hops: Sequence[int],
        mode: Any,
        scale: Tensor | None,
        state: Tensor,
        table: Tensor,
    ) -> Tensor:
        ctx.work = pairs, hops, mode, scale
        ctx.save_for_backward(state, table)
        out = state.new_zeros(state.shape, dtype=torch.float32)
        _launch(gpu_kernels.sum_hop, *ctx.work, state, table, out)
        return out.to(torch.result_type(state, table))

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        state, table = ctx.saved_tensors
        d_state, d_table = (t.new_zeros(t.shape, dtype=torch.float32) for t in (state, table))
        _launch(gpu_kernels.sum_hop_gradient, *ctx.work, state, table, d_out, d_state, d_table)
        return None, None, None, None, d_state.to(state.dtype), d_table.to(table.dtype)


def _launch(
    kernel: Any,
    pairs: Pairs,
    hops: Sequence[int],
    mode: Any,
    scale: Tensor | None,
    *matrices: Tensor,
) -> None:
    if not len(pairs.sources):
        return
    (nodes, width), dense = matrices[0].shape, [matrix.contiguous() for matrix in matrices]
    lanes = min(MOST_LANES, triton.next_power_of_2(width))
    grid = triton.cdiv(nodes, NODES), triton.cdiv(width, lanes)
    factors = dense[0] if scale is None else scale.contiguous()  # Any pointer, if it is not read.
    # Triton launches on the current device, which need not be the tensors'.
    with torch.cuda.device_of(dense[0]):
        for hop in hops:
            kernel[grid](
                pairs.starts[hop].contiguous(), pairs.sources, pairs.codes, factors, *dense,
                nodes, width, mode, scale is not None, NODES, lanes,
            )  # fmt: skip
