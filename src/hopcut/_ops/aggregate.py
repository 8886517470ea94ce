"""The aggregations that layers call. Each runs a kernel where there is one, else the reference."""

import os
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import torch
from torch import Tensor

from hopcut._errors import HopcutError
from hopcut._ops import cpu, reference
from hopcut._ops.pairs import Pairs


class Reference(Protocol):
    """A module with the functions of ``reference``"""

    @property
    def hop_sums(self) -> Callable[..., Tensor]: ...
    @property
    def mixed_hop_sums(self) -> Callable[..., Tensor]: ...
    @property
    def pair_sums(self) -> Callable[..., Tensor]: ...


def hop_sums(states: Tensor, table: Tensor, pairs: Pairs, scale: Tensor | None = None) -> Tensor:
    """out[k, v] = Σ_{u ∈ Q_(k+1)(v)} scale[k, v] scale[k, u] (states[k, u] + table[code])

    Shapes: ``states`` and the result ``[hops, nodes, width]``, ``table`` ``[codes, width]``,
    ``scale`` ``[hops, nodes]`` (a constant; 1 if absent). ``pairs`` may hold further hops.
    """
    if not _has_kernel(states, table):
        return _elsewhere(table).hop_sums(states, table, pairs, scale)
    if scale is None:
        scale = states.new_ones(states.shape[:2])
    return _run(cpu.HopSums.apply, pairs, scale, states, table)


def mixed_hop_sums(
    states: Sequence[Tensor],
    table: Tensor,
    pairs: Pairs,
    weights: Tensor,
    extra: Tensor,
    extra_index: Tensor,
) -> Tensor:
    """out[v] = Σ_k weights[k] ⊙ (GELU(hop_sums(states)[k, v]) + extra[extra_index[k, v]])

    Shapes: each of ``states`` and the result ``[nodes, width]``, ``weights`` ``[hops, width]``,
    ``extra`` ``[rows, width]``, ``extra_index`` int32 ``[at least hops, nodes]``.
    """
    if not _has_kernel(table, weights, extra, *states):
        return _elsewhere(table).mixed_hop_sums(states, table, pairs, weights, extra, extra_index)
    return _run(cpu.MixedHopSums.apply, pairs, extra_index, table, weights, extra, *states)


def often_mixed(state: Tensor) -> Tensor:
    """The same state, for ``mixed_hop_sums`` to read in many layers at less cost."""
    if torch.compiler.is_compiling() or not (state.requires_grad and _has_kernel(state)):
        return state
    return _run(cpu.Buffered.apply, state)


def filtered_sums(state: Tensor, table: Tensor, pairs: Pairs) -> Tensor:
    """out[v] = Σ_k Σ_{u ∈ Q_k(v)} state[u] ⊙ table[code], ``[nodes, width]`` like ``state``."""
    return _pair_sums(state, table, pairs, multiply=True)


def rectified_sums(state: Tensor, table: Tensor, pairs: Pairs) -> Tensor:
    """out[v] = Σ_k Σ_{u ∈ Q_k(v)} ReLU(state[u] + table[code]), shaped like ``state``."""
    return _pair_sums(state, table, pairs, multiply=False)


def _pair_sums(state: Tensor, table: Tensor, pairs: Pairs, multiply: bool) -> Tensor:
    if not _has_kernel(state, table):
        return _elsewhere(table).pair_sums(state, table, pairs, multiply)
    return _run(cpu.PairSums.apply, pairs, multiply, state, table)


def _run(kernel: Callable[..., Tensor], *arguments: Any) -> Tensor:
    # torch.compile cannot trace numba. As a decorator, `disable` would slow every start-up.
    if torch.compiler.is_compiling():
        kernel = torch.compiler.disable(kernel)
    return kernel(*arguments)


def _elsewhere(table: Tensor) -> Reference:
    """What runs in the place of the CPU's kernels. Triton's have yet to run on a GPU."""
    if os.environ.get("HOPCUT_TRITON") != "1" or not table.is_cuda or table.dtype == torch.float64:
        return reference
    try:
        from hopcut._ops import gpu
    except ImportError:
        raise HopcutError("HOPCUT_TRITON needs Triton: pip install 'hopcut[triton]'") from None
    return gpu


def _has_kernel(*tensors: Tensor) -> bool:
    dtypes = {tensor.dtype for tensor in tensors}
    return tensors[0].is_cpu and dtypes in ({torch.float32}, {torch.float64})
