"""The aggregations and their gradients as numba loops. No message is ever stored.

A kernel's threads take the node ranges between ``cuts``, which lie between
graphs, so no two write to the same node. Gradients are added to; those that all nodes share
(``table``, ``weights``, ``extra``) have a leading axis with one accumulator per thread.
"""

from numba import prange, uint64

from hopcut._graphs.arrays import Floats, Ints
from hopcut._jit import compiled
from hopcut._lanes import LANES, accumulate, load, read_ahead, store, where_less, zeros
from hopcut._ops.gaussian import gaussian
from hopcut._ops.threads import threaded

Lists = tuple[Ints, Ints, Ints]
"""``Pairs``' starts, sources and codes"""
MixInputs = tuple[Floats, Floats, Floats, Floats]
"""state, table, weights and extra, or their gradients"""


@threaded
def sum_hop(
    cuts: Ints, hop: int, lists: Lists, scale: Floats, state: Floats, table: Floats, out: Floats
) -> None:
    """out[v] = Σ_u scale[v] scale[u] (state[u] + table[code])"""
    starts, sources, codes = lists
    for part in prange(len(cuts) - 1):
        for node in range(cuts[part], cuts[part + 1]):
            for lane in range(0, out.shape[1], LANES):
                read_ahead(state, node, lane)
                total = zeros(out)
                for entry in range(starts[hop, node], starts[hop, node + 1]):
                    source = sources[entry]
                    message = load(state, source, lane) + load(table, codes[entry], lane)
                    total += scale[hop, source] * message
                store(out, node, lane, scale[hop, node] * total)


@threaded
def sum_hop_gradient(
    cuts: Ints,
    hop: int,
    lists: Lists,
    scale: Floats,
    d_out: Floats,
    d_state: Floats,
    d_tables: Floats,
) -> None:
    starts, sources, codes = lists
    for part in prange(len(cuts) - 1):
        d_table = d_tables[part]
        for node in range(cuts[part], cuts[part + 1]):
            for entry in range(starts[hop, node], starts[hop, node + 1]):
                source, code = sources[entry], codes[entry]
                weight = scale[hop, node] * scale[hop, source]
                for lane in range(0, d_out.shape[1], LANES):
                    share = weight * load(d_out, node, lane)
                    accumulate(d_state, source, lane, share)
                    accumulate(d_table, code, lane, share)


@threaded
def mix_hop(
    cuts: Ints, hop: int, lists: Lists, extra_index: Ints, inputs: MixInputs, out: Floats
) -> None:
    """out[v] += weights[hop] ⊙ (GELU(Σ_u (state[u] + table[code])) + extra[index[hop, v]])"""
    starts, sources, codes = lists
    state, table, weights, extra = inputs
    for part in prange(len(cuts) - 1):
        for node in range(cuts[part], cuts[part + 1]):
            begin, end, row = starts[hop, node], starts[hop, node + 1], extra_index[hop, node]
            for lane in range(0, out.shape[1], LANES):
                read_ahead(state, node, lane)
                total = zeros(out)
                for entry in range(begin, end):
                    total += load(state, sources[entry], lane) + load(table, codes[entry], lane)
                value = total * gaussian(total)[0] + load(extra, row, lane)
                accumulate(out, node, lane, load(weights, hop, lane) * value)


@threaded
def mix_hop_gradient(
    cuts: Ints,
    hop: int,
    lists: Lists,
    extra_index: Ints,
    inputs: MixInputs,
    d_out: Floats,
    gradients: MixInputs,
) -> None:
    """The sums are gathered again, which is cheaper than a [hops, nodes, width] round trip."""
    starts, sources, codes = lists
    state, table, weights, extra = inputs
    d_state, d_tables, d_weight_sets, d_extras = gradients
    for part in prange(len(cuts) - 1):
        d_table, d_weights, d_extra = d_tables[part], d_weight_sets[part], d_extras[part]
        for node in range(cuts[part], cuts[part + 1]):
            begin, end, row = starts[hop, node], starts[hop, node + 1], extra_index[hop, node]
            code, count = _common_code(codes, begin, end)
            rest = begin + uint64(count)
            for lane in range(0, d_out.shape[1], LANES):
                read_ahead(state, node, lane)
                read_ahead(d_state, node, lane)
                # A batch without edges has a table without rows.
                total = count * load(table, code, lane) if count else zeros(d_out)
                for entry in range(begin, end):
                    total += load(state, sources[entry], lane)
                for entry in range(rest, end):
                    total += load(table, codes[entry], lane)
                below, density = gaussian(total)
                d_mixed = load(d_out, node, lane)
                d_value = d_mixed * load(weights, hop, lane)
                accumulate(d_weights, hop, lane, d_mixed * (total * below + load(extra, row, lane)))
                accumulate(d_extra, row, lane, d_value)
                share = d_value * (below + total * density)
                for entry in range(begin, end):
                    accumulate(d_state, sources[entry], lane, share)
                if count:
                    accumulate(d_table, code, lane, count * share)
                for entry in range(rest, end):
                    accumulate(d_table, codes[entry], lane, share)


@compiled(forceinline=True)
def _common_code(codes: Ints, begin: int, end: int) -> tuple[int, int]:
    """The first entry's code, and how many in a row have it. Past hop 1, that is mostly all."""
    count = 0
    for entry in range(begin, end):
        if codes[entry] != codes[begin]:
            break
        count += 1
    return (codes[begin] if count else 0), count


@threaded
def sum_pairs(
    cuts: Ints, multiply: bool, lists: Lists, state: Floats, table: Floats, out: Floats
) -> None:
    """out[v] = Σ_u state[u] ⊙ table[code] or Σ_u ReLU(state[u] + table[code]), over all hops"""
    starts, sources, codes = lists
    for part in prange(len(cuts) - 1):
        for node in range(cuts[part], cuts[part + 1]):
            for lane in range(0, out.shape[1], LANES):
                read_ahead(state, node, lane)
                total = zeros(out)
                for hop in range(len(starts)):
                    for entry in range(starts[hop, node], starts[hop, node + 1]):
                        x, e = load(state, sources[entry], lane), load(table, codes[entry], lane)
                        total += x * e if multiply else where_less(x + e, 0, 0, x + e)
                store(out, node, lane, total)


@threaded
def sum_pairs_gradient(
    cuts: Ints,
    multiply: bool,
    lists: Lists,
    state: Floats,
    table: Floats,
    d_out: Floats,
    d_state: Floats,
    d_tables: Floats,
) -> None:
    starts, sources, codes = lists
    for part in prange(len(cuts) - 1):
        d_table = d_tables[part]
        for node in range(cuts[part], cuts[part + 1]):
            for lane in range(0, d_out.shape[1], LANES):
                read_ahead(state, node, lane)
                d_total = load(d_out, node, lane)
                for hop in range(len(starts)):
                    for entry in range(starts[hop, node], starts[hop, node + 1]):
                        source, code = sources[entry], codes[entry]
                        x, e = load(state, source, lane), load(table, code, lane)
                        passed = where_less(0, x + e, d_total, 0)
                        accumulate(d_state, source, lane, d_total * e if multiply else passed)
                        accumulate(d_table, code, lane, d_total * x if multiply else passed)
