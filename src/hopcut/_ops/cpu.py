"""The CPU kernels as autograd functions."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from hopcut._graphs.arrays import unsigned
from hopcut._ops import cpu_kernels
from hopcut._ops.pairs import Pairs
from hopcut._ops.threads import cut_between_graphs


def _array(tensor: Tensor) -> Any:
    return tensor.detach().contiguous().numpy()


def _lists(pairs: Pairs) -> cpu_kernels.Lists:
    return unsigned(_array(pairs.starts)), _array(pairs.sources), _array(pairs.codes)


class HopSums(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, states: Tensor, table: Tensor, pairs: Pairs, scale: Tensor) -> Tensor:
        ctx.pairs, ctx.scale, ctx.table_shape = pairs, _array(scale), table.shape
        cuts, lists = cut_between_graphs(pairs, table.shape[1]), _lists(pairs)
        out, rows = states.new_empty(states.shape), _array(table)
        for hop, (state, sums) in enumerate(zip(_array(states), out.numpy(), strict=True)):
            cpu_kernels.sum_hop(cuts, hop, lists, ctx.scale, state, rows, sums)
        return out

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        cuts, lists = cut_between_graphs(ctx.pairs, d_out.shape[2]), _lists(ctx.pairs)
        d_states = d_out.new_zeros(d_out.shape)
        d_table = d_out.new_zeros(len(cuts) - 1, *ctx.table_shape)
        for hop, (d_sums, d_state) in enumerate(zip(_array(d_out), d_states.numpy(), strict=True)):
            cpu_kernels.sum_hop_gradient(
                cuts, hop, lists, ctx.scale, d_sums, d_state, d_table.numpy()
            )
        return d_states, d_table.sum(0), None, None


class MixedHopSums(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        pairs: Pairs,
        extra_index: Tensor,
        table: Tensor,
        weights: Tensor,
        extra: Tensor,
        *states: Tensor,
    ) -> Tensor:
        ctx.pairs, ctx.extra_index = pairs, _array(extra_index)
        ctx.save_for_backward(table, weights, extra, *states)
        cuts, lists = cut_between_graphs(pairs, table.shape[1]), _lists(pairs)
        shared = _array(table), _array(weights), _array(extra)
        out = states[0].new_zeros(states[0].shape)
        for hop, state in enumerate(states):
            inputs = _array(state), *shared
            cpu_kernels.mix_hop(cuts, hop, lists, ctx.extra_index, inputs, out.numpy())
        return out

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        saved = ctx.saved_tensors
        shared, states = saved[:3], saved[3:]
        cuts, lists = cut_between_graphs(ctx.pairs, d_out.shape[1]), _lists(ctx.pairs)
        d_shared = [tensor.new_zeros(len(cuts) - 1, *tensor.shape) for tensor in shared]
        inputs, gradients = tuple(map(_array, shared)), tuple(map(_array, d_shared))
        d_mixed, d_states = _array(d_out), []
        for hop, state in enumerate(states):
            d_states.append(state.new_zeros(state.shape))
            cpu_kernels.mix_hop_gradient(
                cuts, hop, lists, ctx.extra_index, (_array(state), *inputs),
                d_mixed, (d_states[hop].numpy(), *gradients),
            )  # fmt: skip
        return None, None, *(parts.sum(0) for parts in d_shared), *d_states
