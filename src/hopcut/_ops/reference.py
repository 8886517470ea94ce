"""The aggregations in plain torch: their definitions, and what devices without kernels run."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from hopcut._ops.pairs import Pairs


def hop_sums(states: Tensor, table: Tensor, pairs: Pairs, scale: Tensor | None = None) -> Tensor:
    sums = []
    for hop, state in enumerate(states):
        starts = pairs.starts[hop]
        entries = slice(int(starts[0]), int(starts[-1]))
        targets, sources = torch.repeat_interleave(starts.diff()), pairs.sources[entries]
        messages = state[sources] + table[pairs.codes[entries]]
        if scale is not None:
            messages = messages * (scale[hop, targets] * scale[hop, sources])[:, None]
        sums.append(messages.new_zeros(state.shape).index_add(0, targets, messages))
    return torch.stack(sums)


def mixed_hop_sums(
    states: Sequence[Tensor],
    table: Tensor,
    pairs: Pairs,
    weights: Tensor,
    extra: Tensor,
    extra_index: Tensor,
) -> Tensor:
    return mix(hop_sums(torch.stack(list(states)), table, pairs), weights, extra, extra_index)


def mix(sums: Tensor, weights: Tensor, extra: Tensor, extra_index: Tensor) -> Tensor:
    return (weights[:, None] * (functional.gelu(sums) + extra[extra_index[: len(sums)]])).sum(0)


def pair_sums(state: Tensor, table: Tensor, pairs: Pairs, multiply: bool) -> Tensor:
    x, e = state[pairs.sources], table[pairs.codes]
    messages = x * e if multiply else torch.relu(x + e)
    return messages.new_zeros(state.shape).index_add(0, pairs.targets(), messages)
