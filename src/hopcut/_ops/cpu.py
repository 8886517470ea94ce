"""The CPU kernels as autograd functions."""

from typing import Any

import numba
import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from hopcut._graphs.arrays import Ints
from hopcut._ops import cpu_kernels
from hopcut._ops.pairs import Pairs

# Below this many (node, channel) cells, waking a thread costs more than it saves.
CELLS_PER_THREAD = 8192


def _array(tensor: Tensor) -> Any:
    return tensor.detach().contiguous().numpy()


def _lists(pairs: Pairs, hop: int) -> cpu_kernels.Lists:
    return pairs.starts.numpy()[hop], pairs.sources.numpy(), pairs.codes.numpy()


def _cuts(pairs: Pairs, width: int) -> Ints:
    """Node ranges of about equal size that end between graphs, within torch's thread budget."""
    node_starts: Ints = pairs.node_starts.numpy()
    nodes, budget = int(node_starts[-1]), torch.get_num_threads()
    threads = min(budget, numba.config.NUMBA_NUM_THREADS, len(node_starts) - 1)
    parts = max(1, min(threads, nodes * width // CELLS_PER_THREAD))
    numba.set_num_threads(min(budget, numba.config.NUMBA_NUM_THREADS))
    if torch.get_num_threads() != budget:
        torch.set_num_threads(budget)
    return node_starts[np.searchsorted(node_starts, np.arange(parts + 1) * nodes // parts)]


class HopSums(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, states: Tensor, table: Tensor, pairs: Pairs, scale: Tensor) -> Tensor:
        ctx.pairs, ctx.scale, ctx.table_shape = pairs, _array(scale), table.shape
        cuts = _cuts(pairs, table.shape[1])
        out = states.new_empty(states.shape)
        for hop, (state, sums) in enumerate(zip(_array(states), out.numpy(), strict=True)):
            cpu_kernels.sum_hop(
                cuts, _lists(pairs, hop), ctx.scale[hop], state, _array(table), sums
            )
        return out

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        cuts = _cuts(ctx.pairs, d_out.shape[2])
        d_states = d_out.new_empty(d_out.shape)
        d_table = d_out.new_zeros(len(cuts) - 1, *ctx.table_shape)
        for hop, (d_sums, d_state) in enumerate(zip(_array(d_out), d_states.numpy(), strict=True)):
            cpu_kernels.sum_hop_gradient(
                cuts, _lists(ctx.pairs, hop), ctx.scale[hop], d_sums, d_state, d_table.numpy()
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
        cuts = _cuts(pairs, table.shape[1])
        out = states[0].new_zeros(states[0].shape)
        for hop, inputs in enumerate(_inputs_by_hop(table, weights, extra, *states)):
            cpu_kernels.mix_hop(cuts, _lists(pairs, hop), ctx.extra_index[hop], inputs, out.numpy())
        return out

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        table, _, extra, *states = saved = ctx.saved_tensors
        cuts = _cuts(ctx.pairs, table.shape[1])
        parts, d_mixed = len(cuts) - 1, _array(d_out)
        d_table, d_extra = (shared.new_zeros(parts, *shared.shape) for shared in (table, extra))
        d_weights = table.new_zeros(len(states), parts, table.shape[1])
        d_states = [state.new_empty(state.shape) for state in states]
        for hop, inputs in enumerate(_inputs_by_hop(*saved)):
            cpu_kernels.mix_hop_gradient(
                cuts, _lists(ctx.pairs, hop), ctx.extra_index[hop], inputs, d_mixed,
                d_states[hop].numpy(), d_table.numpy(), d_weights.numpy()[hop], d_extra.numpy(),
            )  # fmt: skip
        return None, None, d_table.sum(0), d_weights.sum(1), d_extra.sum(0), *d_states


def _inputs_by_hop(table: Tensor, weights: Tensor, extra: Tensor, *states: Tensor) -> list[Any]:
    table_array, extra_array = _array(table), _array(extra)
    return [
        (_array(state), table_array, weight, extra_array)
        for state, weight in zip(states, _array(weights), strict=True)
    ]
