"""The aggregations and their gradients in Triton. No message is ever stored.

A program takes a tile of nodes by channels, and walks those nodes' lists in step. Sums are float32
whatever the inputs are. Gradients are added atomically, so their rounding may vary between runs.
"""

import triton
import triton.language as tl

ADD, MULTIPLY, RECTIFY = (tl.constexpr(number) for number in range(3))
"""How a message comes from the source's state x and the code's row e: x + e, x e, or ReLU(x + e)"""


@triton.jit
def _tile(nodes, width, NODES: tl.constexpr, LANES: tl.constexpr):
    node = tl.program_id(0).to(tl.int64) * NODES + tl.arange(0, NODES)
    lane = tl.program_id(1) * LANES + tl.arange(0, LANES)
    return node, lane, (node < nodes)[:, None] & (lane < width)[None, :]


@triton.jit
def _rows(matrix, rows, lane, width, mask):
    cells = rows.to(tl.int64)[:, None] * width + lane[None, :]
    return tl.load(matrix + cells, mask, other=0).to(tl.float32)


@triton.jit
def _add_to_rows(matrix, rows, lane, width, mask, values):
    cells = rows.to(tl.int64)[:, None] * width + lane[None, :]
    tl.atomic_add(matrix + cells, values, mask, sem="relaxed")


@triton.jit
def _lists(starts, node, nodes):
    """Where each node's list begins, and its length."""
    begin = tl.load(starts + node, node < nodes, other=0)
    return begin, tl.load(starts + node + 1, node < nodes, other=0) - begin


@triton.jit
def _entries(sources, codes, scale, entry, live, SCALED: tl.constexpr):
    source, code = tl.load(sources + entry, live, other=0), tl.load(codes + entry, live, other=0)
    weight = live.to(tl.float32)
    if SCALED:
        weight = tl.load(scale + source, live, other=0).to(tl.float32)
    return source, code, weight[:, None]


@triton.jit
def sum_hop(
    starts, sources, codes, scale, state, table, out, nodes, width,
    MODE: tl.constexpr, SCALED: tl.constexpr, NODES: tl.constexpr, LANES: tl.constexpr,
):  # fmt: skip
    """out[v] += Σ_u scale[u] message(state[u], table[code]), over one hop"""
    node, lane, inside = _tile(nodes, width, NODES, LANES)
    begin, length = _lists(starts, node, nodes)
    total, step, longest = _rows(out, node, lane, width, inside), 0, tl.max(length)
    while step < longest:
        live = step < length
        source, code, weight = _entries(sources, codes, scale, begin + step, live, SCALED)
        mask = inside & live[:, None]
        x, e = _rows(state, source, lane, width, mask), _rows(table, code, lane, width, mask)
        if MODE == MULTIPLY:
            total += weight * x * e
        elif MODE == RECTIFY:
            total += weight * tl.maximum(x + e, 0.0)
        else:
            total += weight * (x + e)
        step += 1
    tl.store(out + node[:, None] * width + lane[None, :], total, inside)


@triton.jit
def sum_hop_gradient(
    starts, sources, codes, scale, state, table, d_out, d_state, d_table, nodes, width,
    MODE: tl.constexpr, SCALED: tl.constexpr, NODES: tl.constexpr, LANES: tl.constexpr,
):  # fmt: skip
    node, lane, inside = _tile(nodes, width, NODES, LANES)
    begin, length = _lists(starts, node, nodes)
    d_total, step, longest = _rows(d_out, node, lane, width, inside), 0, tl.max(length)
    while step < longest:
        live = step < length
        source, code, weight = _entries(sources, codes, scale, begin + step, live, SCALED)
        mask = inside & live[:, None]
        d_x = weight * d_total
        d_e = d_x
        if MODE != ADD:
            x, e = _rows(state, source, lane, width, mask), _rows(table, code, lane, width, mask)
            if MODE == MULTIPLY:
                d_e = d_x * x
                d_x = d_x * e
            else:
                d_x = tl.where(x + e > 0, d_x, 0.0)
                d_e = d_x
        _add_to_rows(d_state, source, lane, width, mask, d_x)
        _add_to_rows(d_table, code, lane, width, mask, d_e)
        step += 1
