"""Peripheral subgraphs (KP-GNN, definition 5): what the nodes of one hop induce among themselves.

Each (hop, node) gets one row of integers, all zero where the subgraph has no edge:

* ``slots`` edge types, the most frequent first and the lower type first among equals, as type + 1;
* ``slots`` counts of the edges of those types;
* n_0, the edges whose ends are both at a distance j from u, summed over nodes u and j = 1...radius;
* n_1 ... n_radius, the ordered pairs at each distance.

Distances are measured inside the subgraph, and an undirected edge counts once.
"""

from dataclasses import dataclass

import numpy as np

from hopcut._graphs.arrays import Ints, starts_of, unsigned
from hopcut._graphs.distinct import DistinctRows
from hopcut._graphs.graphs import Graphs
from hopcut._jit import compiled
from hopcut._structure.blocks import map_blocks
from hopcut._structure.hops import Hops


@dataclass(frozen=True)
class PeripheralShape:
    """The sizes and caps of a row: S, m, r and M in the notation of docs/models.md."""

    slots: int
    max_edges: int
    radius: int
    max_pairs: int


def find_peripheral(
    graphs: Graphs, hops: Hops, shape: PeripheralShape, threads: int = 1
) -> DistinctRows:
    """The rows, indexed ``[hops, nodes]``. An edge's type is its first categorical column."""
    columns = graphs.edges.types
    types = columns[:, 0] + 1 if columns.shape[1] else np.ones(len(columns), np.int32)
    type_count = int(types.max(initial=0)) + 1
    adjacency = unsigned(graphs.edge_starts), unsigned(graphs.neighbours), unsigned(types)
    members = unsigned(hops.starts), unsigned(hops.sources)

    def block(first: int, stop: int) -> DistinctRows:
        index = np.zeros((len(hops.starts), stop - first), np.int32)
        rows = np.zeros((index.size + 1, 2 * shape.slots + shape.radius + 1), np.int32)
        count = _describe(
            first, *adjacency, type_count, *members,
            shape.slots, shape.max_edges, shape.max_pairs, rows, index,
        )  # fmt: skip
        distinct = DistinctRows.of(rows[:count])
        return DistinctRows(distinct.rows, distinct.index[index])

    blocks = map_blocks(block, graphs, threads)
    merged = DistinctRows.of(np.concatenate([part.rows for part in blocks]))
    offsets = starts_of([len(part.rows) for part in blocks])
    indices = [merged.index[part.index + offsets[number]] for number, part in enumerate(blocks)]
    return DistinctRows(merged.rows, np.concatenate(indices, axis=1))


@compiled()
def _describe(
    first: int,
    edge_starts: Ints,
    neighbours: Ints,
    types: Ints,
    type_count: int,
    hop_starts: Ints,
    sources: Ints,
    slots: int,
    max_edges: int,
    max_pairs: int,
    rows: Ints,
    index: Ints,
) -> int:
    """Fill ``rows`` and ``index`` for the nodes from ``first`` on, and return the rows' number.

    Row 0 stays zero, for all subgraphs without an edge.
    """
    size, count = index.shape[1], 1
    offset, one = np.uint64(first), np.uint64(1)
    entry_of = np.full(size, -1, np.int64)
    inner_starts = np.zeros(size + 1, np.int64)
    inner_neighbours = np.empty(edge_starts[first + size] - edge_starts[first], np.int64)
    distance, queue = np.full(size, -1, np.int64), np.empty(size, np.int64)
    per_type = np.zeros(type_count, np.int64)
    counts = np.zeros(rows.shape[1] - 2 * slots, np.int64)
    # Node numbers modulo 64 as bits, which rule out most subgraphs without a look at their edges.
    beside, last_bits = np.zeros(size, np.uint64), np.uint64(63)
    for node in range(size):
        for edge in range(edge_starts[first + node], edge_starts[first + node + 1]):
            beside[node] |= one << (neighbours[edge] & last_bits)
    for hop in range(len(hop_starts)):
        for node in range(size):
            low, high = hop_starts[hop, first + node], hop_starts[hop, first + node + 1]
            inside = adjacent = np.uint64(0)
            for entry in range(low, high):
                inside |= one << (sources[entry] & last_bits)
                adjacent |= beside[sources[entry] - offset]
            if not inside & adjacent:
                continue
            # Entries only grow, so a mark left by an earlier neighbourhood lies below `begin`.
            begin, end = np.int64(low), np.int64(high)
            for entry in range(low, high):
                entry_of[sources[entry] - offset] = entry
            inner_edges = 0
            for entry in range(low, high):
                for edge in range(edge_starts[sources[entry]], edge_starts[sources[entry] + one]):
                    other = entry_of[neighbours[edge] - offset]
                    if other >= begin:
                        inner_neighbours[inner_edges] = other - begin
                        inner_edges += 1
                        per_type[types[edge]] += other < np.int64(entry)
                inner_starts[entry - low + one] = inner_edges
            if inner_edges == 0:
                continue
            row, index[hop, node] = rows[count], count
            count += 1
            for slot in range(slots):
                commonest = per_type.argmax()
                if per_type[commonest] == 0:
                    break
                row[slot], row[slots + slot] = commonest, min(per_type[commonest], max_edges)
                per_type[commonest] = 0
            per_type[:] = 0
            _configuration(
                int(end - begin), inner_starts, inner_neighbours, distance, queue, counts
            )
            for position in range(len(counts)):
                row[2 * slots + position] = min(counts[position], max_pairs)
    return count


@compiled()
def _configuration(
    size: int, starts: Ints, neighbours: Ints, distance: Ints, queue: Ints, counts: Ints
) -> None:
    """Write (n_0, ..., n_radius) of one graph to ``counts``. ``distance`` starts and ends -1."""
    radius = len(counts) - 1
    counts[:] = 0
    for root in range(size):
        queue[0], distance[root] = root, 0
        head, tail = 0, 1
        while head < tail:
            node = queue[head]
            head += 1
            for edge in range(starts[node], starts[node + 1]):
                other = neighbours[edge]
                if distance[other] == distance[node]:
                    counts[0] += other < node
                elif distance[other] < 0 and distance[node] < radius:
                    distance[other] = distance[node] + 1
                    counts[distance[other]] += 1
                    queue[tail] = other
                    tail += 1
        for position in range(tail):
            distance[queue[position]] = -1
