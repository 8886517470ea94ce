"""The CPU kernels as autograd functions.

A backward pass that is itself to be differentiated goes through the plain-torch reference.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from hopcut._graphs.arrays import unsigned
from hopcut._ops import cpu_kernels, reference
from hopcut._ops.pairs import Pairs
from hopcut._ops.threads import cut_between_graphs

Gradients = tuple[Tensor | None, ...]


def _array(tensor: Tensor) -> Any:
    return tensor.detach().contiguous().numpy()


def _work(pairs: Pairs, table: Tensor) -> tuple[Any, cpu_kernels.Lists]:
    lists = unsigned(_array(pairs.starts)), _array(pairs.sources), _array(pairs.codes)
    return cut_between_graphs(pairs, table.shape[1]), lists


def _stand_ins(ctx: Any) -> list[Tensor]:
    """Views of the inputs, so that one input's gradient does not include paths through another."""
    return [
        t.view_as(t) if t.requires_grad else t.detach().requires_grad_() for t in ctx.saved_tensors
    ]


def _traced(out: Tensor, inputs: Sequence[Tensor], d_out: Tensor) -> Gradients:
    return torch.autograd.grad(out, inputs, d_out, create_graph=True)


class GradientBuffer:
    """One state's gradient, to which the kernels of several layers add."""

    def __init__(self) -> None:
        self._sum: Tensor | None = None
        self._writers: set[tuple[int, int]] = set()

    def open(self, writer: tuple[int, int], like: Tensor) -> Tensor:
        # A writer comes twice if an earlier backward pass stopped short of the state.
        if self._sum is None or writer in self._writers:
            self._sum, self._writers = like.new_zeros(like.shape), set()
        self._writers.add(writer)
        return self._sum

    def take(self) -> Tensor | None:
        total, self._sum = self._sum, None
        return total


class Buffered(torch.autograd.Function):
    """The identity. Its backward runs after that of all who read it, and hands on the buffer."""

    @staticmethod
    def forward(ctx: Any, state: Tensor) -> Tensor:
        ctx.buffer = GradientBuffer()
        ctx.set_materialize_grads(False)
        return state.view_as(state)

    @staticmethod
    def backward(ctx: Any, d_out: Tensor | None) -> Tensor | None:
        total: Tensor | None = ctx.buffer.take()
        if total is None or d_out is None:
            return d_out if total is None else total
        return total.add_(d_out)


class HopSums(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, pairs: Pairs, scale: Tensor, states: Tensor, table: Tensor) -> Tensor:
        ctx.pairs, ctx.scale = pairs, scale
        ctx.save_for_backward(states, table)
        (cuts, lists), out = _work(pairs, table), states.new_empty(states.shape)
        for hop, (state, sums) in enumerate(zip(_array(states), out.numpy(), strict=True)):
            cpu_kernels.sum_hop(cuts, hop, lists, _array(scale), state, _array(table), sums)
        return out

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> Gradients:
        if torch.is_grad_enabled():
            states, table = inputs = _stand_ins(ctx)
            out = reference.hop_sums(states, table, ctx.pairs, ctx.scale)
            return None, None, *_traced(out, inputs, d_out)
        _, table = ctx.saved_tensors
        (cuts, lists), d_states = _work(ctx.pairs, table), d_out.new_zeros(d_out.shape)
        d_table = table.new_zeros(len(cuts) - 1, *table.shape)
        for hop, (d_sums, d_state) in enumerate(zip(_array(d_out), d_states.numpy(), strict=True)):
            cpu_kernels.sum_hop_gradient(
                cuts, hop, lists, _array(ctx.scale), d_sums, d_state, d_table.numpy()
            )
        return None, None, d_states, d_table.sum(0)


class MixedHopSums(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, pairs: Pairs, extra_index: Tensor, *tensors: Tensor) -> Tensor:
        """``tensors`` are the table, the weights, the extra rows, and a state for each hop."""
        ctx.pairs, ctx.extra_index = pairs, extra_index
        ctx.buffers = [getattr(state.grad_fn, "buffer", None) for state in tensors[3:]]
        ctx.save_for_backward(*tensors)
        (cuts, lists), index = _work(pairs, tensors[0]), _array(extra_index)
        shared, states = tuple(map(_array, tensors[:3])), tensors[3:]
        out = states[0].new_zeros(states[0].shape)
        for hop, state in enumerate(states):
            cpu_kernels.mix_hop(cuts, hop, lists, index, (_array(state), *shared), out.numpy())
        return out

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> Gradients:
        if torch.is_grad_enabled():
            table, weights, extra, *states = inputs = _stand_ins(ctx)
            out = reference.mixed_hop_sums(
                states, table, ctx.pairs, weights, extra, ctx.extra_index
            )
            return None, None, *_traced(out, inputs, d_out)
        saved = ctx.saved_tensors
        (cuts, lists), index = _work(ctx.pairs, saved[0]), _array(ctx.extra_index)
        d_shared = [tensor.new_zeros(len(cuts) - 1, *tensor.shape) for tensor in saved[:3]]
        shared, gradients = tuple(map(_array, saved[:3])), tuple(map(_array, d_shared))
        d_mixed, d_states = _array(d_out), []
        for hop, (state, buffer) in enumerate(zip(saved[3:], ctx.buffers, strict=True)):
            d_state = buffer.open((id(ctx), hop), state) if buffer else state.new_zeros(state.shape)
            d_states.append(None if buffer else d_state)
            cpu_kernels.mix_hop_gradient(
                cuts, hop, lists, index, (_array(state), *shared),
                d_mixed, (d_state.numpy(), *gradients),
            )  # fmt: skip
        return None, None, *(parts.sum(0) for parts in d_shared), *d_states


class PairSums(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, pairs: Pairs, multiply: bool, state: Tensor, table: Tensor) -> Tensor:
        ctx.pairs, ctx.multiply = pairs, multiply
        ctx.save_for_backward(state, table)
        (cuts, lists), out = _work(pairs, table), state.new_empty(state.shape)
        cpu_kernels.sum_pairs(cuts, multiply, lists, _array(state), _array(table), out.numpy())
        return out

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> Gradients:
        if torch.is_grad_enabled():
            state, table = inputs = _stand_ins(ctx)
            out = reference.pair_sums(state, table, ctx.pairs, ctx.multiply)
            return None, None, *_traced(out, inputs, d_out)
        state, table = ctx.saved_tensors
        (cuts, lists), d_state = _work(ctx.pairs, table), state.new_zeros(state.shape)
        d_table = table.new_zeros(len(cuts) - 1, *table.shape)
        arrays = map(_array, (state, table, d_out, d_state, d_table))
        cpu_kernels.sum_pairs_gradient(cuts, ctx.multiply, lists, *arrays)
        return None, None, d_state, d_table.sum(0)
