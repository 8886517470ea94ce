"""The aggregations and their gradients as numba loops. No message is ever stored.

Each kernel works on the nodes ``cuts[0]:cuts[-1]``, one thread for each range between two cuts.
Cuts lie between graphs, so threads never write to the same node. Gradients that all nodes share
(``table``, ``weights``, ``extra``) have a leading axis with one accumulator per thread. With one
range numba's thread pool is left alone, which keeps a forked process safe.
"""

import numpy as np
from numba import prange

from hopcut._graphs.arrays import Floats, Ints
from hopcut._jit import compiled
from hopcut._ops.gaussian import gaussian

# Fused multiply-add only: NaN and infinity must still come through.
_loop = compiled(fastmath={"contract"})
_inlined = compiled(fastmath={"contract"}, forceinline=True)
_threaded = compiled(parallel=True)

Lists = tuple[Ints, Ints, Ints]
"""One hop's ``starts``, with the ``sources`` and ``codes`` they point into."""


@_loop
def _sum_range(
    first: int, stop: int, lists: Lists, scale: Floats, state: Floats, table: Floats, out: Floats
) -> None:
    starts, sources, codes = lists
    for node in range(first, stop):
        for channel in range(out.shape[1]):
            out[node, channel] = 0
        for entry in range(starts[node], starts[node + 1]):
            source, code = sources[entry], codes[entry]
            weight = scale[node] * scale[source]
            for channel in range(out.shape[1]):
                out[node, channel] += weight * (state[source, channel] + table[code, channel])


@_loop
def _sum_gradient_range(
    first: int,
    stop: int,
    lists: Lists,
    scale: Floats,
    d_out: Floats,
    d_state: Floats,
    d_table: Floats,
) -> None:
    starts, sources, codes = lists
    d_state[first:stop] = 0
    for node in range(first, stop):
        for entry in range(starts[node], starts[node + 1]):
            source, code = sources[entry], codes[entry]
            weight = scale[node] * scale[source]
            for channel in range(d_out.shape[1]):
                share = weight * d_out[node, channel]
                d_state[source, channel] += share
                d_table[code, channel] += share


@_inlined
def _gather(node: int, lists: Lists, state: Floats, table: Floats, total: Floats) -> None:
    starts, sources, codes = lists
    for channel in range(len(total)):
        total[channel] = 0
    for entry in range(starts[node], starts[node + 1]):
        source, code = sources[entry], codes[entry]
        for channel in range(len(total)):
            total[channel] += state[source, channel] + table[code, channel]


@_loop
def _mix_range(
    first: int,
    stop: int,
    lists: Lists,
    extra_index: Ints,
    inputs: tuple[Floats, Floats, Floats, Floats],
    out: Floats,
) -> None:
    state, table, weight, extra = inputs
    total = np.empty_like(weight)
    for node in range(first, stop):
        _gather(node, lists, state, table, total)
        row = extra_index[node]
        for channel in range(len(total)):
            value = total[channel]
            activated = value * gaussian(value)[0]
            out[node, channel] += weight[channel] * (activated + extra[row, channel])


@_loop
def _mix_gradient_range(
    first: int,
    stop: int,
    lists: Lists,
    extra_index: Ints,
    inputs: tuple[Floats, Floats, Floats, Floats],
    d_out: Floats,
    d_state: Floats,
    d_table: Floats,
    d_weight: Floats,
    d_extra: Floats,
) -> None:
    """The sums are gathered again, which is cheaper than a [hops, nodes, width] round trip."""
    starts, sources, codes = lists
    state, table, weight, extra = inputs
    total, activated = np.empty_like(weight), np.empty_like(weight)
    d_state[first:stop] = 0
    for node in range(first, stop):
        _gather(node, lists, state, table, total)
        for channel in range(len(total)):
            value = total[channel]
            below, density = gaussian(value)
            activated[channel] = value * below
            total[channel] = (below + value * density) * weight[channel] * d_out[node, channel]
        row = extra_index[node]
        for channel in range(len(total)):
            d_weight[channel] += d_out[node, channel] * (activated[channel] + extra[row, channel])
        for channel in range(len(total)):
            d_extra[row, channel] += d_out[node, channel] * weight[channel]
        for entry in range(starts[node], starts[node + 1]):
            source, code = sources[entry], codes[entry]
            for channel in range(len(total)):
                share = total[channel]
                d_state[source, channel] += share
                d_table[code, channel] += share


@_threaded
def sum_hop(
    cuts: Ints, lists: Lists, scale: Floats, state: Floats, table: Floats, out: Floats
) -> None:
    """out[v] = Σ_u scale[v] scale[u] (state[u] + table[code])"""
    if len(cuts) == 2:
        _sum_range(cuts[0], cuts[1], lists, scale, state, table, out)
        return
    for part in prange(len(cuts) - 1):
        _sum_range(cuts[part], cuts[part + 1], lists, scale, state, table, out)


@_threaded
def sum_hop_gradient(
    cuts: Ints, lists: Lists, scale: Floats, d_out: Floats, d_state: Floats, d_table: Floats
) -> None:
    """Overwrites ``d_state`` and adds to ``d_table``."""
    if len(cuts) == 2:
        _sum_gradient_range(cuts[0], cuts[1], lists, scale, d_out, d_state, d_table[0])
        return
    for part in prange(len(cuts) - 1):
        _sum_gradient_range(cuts[part], cuts[part + 1], lists, scale, d_out, d_state, d_table[part])


@_threaded
def mix_hop(
    cuts: Ints,
    lists: Lists,
    extra_index: Ints,
    inputs: tuple[Floats, Floats, Floats, Floats],
    out: Floats,
) -> None:
    """out[v] += weight ⊙ (GELU(Σ_u (state[u] + table[code])) + extra[extra_index[v]])"""
    if len(cuts) == 2:
        _mix_range(cuts[0], cuts[1], lists, extra_index, inputs, out)
        return
    for part in prange(len(cuts) - 1):
        _mix_range(cuts[part], cuts[part + 1], lists, extra_index, inputs, out)


@_threaded
def mix_hop_gradient(
    cuts: Ints,
    lists: Lists,
    extra_index: Ints,
    inputs: tuple[Floats, Floats, Floats, Floats],
    d_out: Floats,
    d_state: Floats,
    d_table: Floats,
    d_weight: Floats,
    d_extra: Floats,
) -> None:
    """Overwrites ``d_state`` and adds to the other gradients."""
    if len(cuts) == 2:
        _mix_gradient_range(
            cuts[0], cuts[1], lists, extra_index, inputs,
            d_out, d_state, d_table[0], d_weight[0], d_extra[0],
        )  # fmt: skip
        return
    for part in prange(len(cuts) - 1):
        _mix_gradient_range(
            cuts[part], cuts[part + 1], lists, extra_index, inputs,
            d_out, d_state, d_table[part], d_weight[part], d_extra[part],
        )  # fmt: skip
