"""The aggregations that layers call. Each runs a kernel where there is one, else the reference."""

from collections.abc import Sequence

import torch
from torch import Tensor

from hopcut._ops import cpu, reference
from hopcut._ops.pairs import Pairs


def hop_sums(states: Tensor, table: Tensor, pairs: Pairs, scale: Tensor | None = None) -> Tensor:
    """out[k, v] = Σ_{u ∈ Q_(k+1)(v)} scale[k, v] scale[k, u] (states[k, u] + table[code])

    Shapes: ``states`` and the result ``[hops, nodes, width]``, ``table`` ``[codes, width]``,
    ``scale`` ``[hops, nodes]`` (a constant; 1 if absent). ``pairs`` may hold further hops.
    """
    if not _has_kernel(states, table):
        return reference.hop_sums(states, table, pairs, scale)
    if scale is None:
        scale = states.new_ones(states.shape[:2])
    out: Tensor = cpu.HopSums.apply(pairs, scale, states, table)
    return out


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
        return reference.mixed_hop_sums(states, table, pairs, weights, extra, extra_index)
    out: Tensor = cpu.MixedHopSums.apply(pairs, extra_index, table, weights, extra, *states)
    return out


def filtered_sums(state: Tensor, table: Tensor, pairs: Pairs) -> Tensor:
    """out[v] = Σ_k Σ_{u ∈ Q_k(v)} state[u] ⊙ table[code], ``[nodes, width]`` like ``state``."""
    return _pair_sums(state, table, pairs, multiply=True)


def rectified_sums(state: Tensor, table: Tensor, pairs: Pairs) -> Tensor:
    """out[v] = Σ_k Σ_{u ∈ Q_k(v)} ReLU(state[u] + table[code]), shaped like ``state``."""
    return _pair_sums(state, table, pairs, multiply=False)


def _pair_sums(state: Tensor, table: Tensor, pairs: Pairs, multiply: bool) -> Tensor:
    if not _has_kernel(state, table):
        return reference.pair_sums(state, table, pairs, multiply)
    out: Tensor = cpu.PairSums.apply(pairs, multiply, state, table)
    return out


def _has_kernel(*tensors: Tensor) -> bool:
    dtypes = {tensor.dtype for tensor in tensors}
    return tensors[0].is_cpu and dtypes in ({torch.float32}, {torch.float64})
