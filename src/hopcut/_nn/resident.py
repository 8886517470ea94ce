"""A whole data set on a device, from which batches are cut there."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from hopcut._graphs.arrays import Ints, starts_of
from hopcut._nn.batch import Batch, Features
from hopcut._ops.pairs import Pairs
from hopcut._structure.structured import StructuredGraphs

MOST_BYTES = 2 * 10**9
MOST_TABLE_ROWS = 10_000
"""Each batch embeds the whole set's kinds of edges, pairs and peripheral subgraphs."""


def batch_maker(data: StructuredGraphs, device: torch.device) -> Callable[[Ints], Batch]:
    if device.type != "cpu" and _bytes(data) <= MOST_BYTES:
        whole = Batch.of(data, device)
        tables = whole.edge_kinds.types, whole.pair_kinds, whole.peripheral_rows
        if max(map(len, tables)) <= MOST_TABLE_ROWS:
            return Resident(data, whole).take
    return lambda graphs: Batch.of(data.take(graphs), device)


class Resident:
    """The host sends a few numbers for each graph."""

    def __init__(self, data: StructuredGraphs, whole: Batch) -> None:
        self._whole, self._node_starts = whole, data.graphs.node_starts
        self._sizes = np.diff(self._node_starts)
        self._entry_starts = data.hops.starts[:, self._node_starts]

    def take(self, graphs: Ints) -> Batch:
        whole, pairs = self._whole, self._whole.pairs
        first, sizes = self._node_starts[graphs], self._sizes[graphs]
        begin, end = self._entry_starts[:, graphs], self._entry_starts[:, graphs + 1]
        nodes, graph_of_node = self._spans(first, sizes)
        entries, run = self._spans(begin.ravel(), (end - begin).ravel())
        node_starts = starts_of(sizes)
        shift = self._sent(np.tile(node_starts[:-1] - first, len(begin)).astype(np.int32))
        lengths = torch.nn.functional.pad(
            pairs.starts[:, nodes + 1] - pairs.starts[:, nodes], (1, 0)
        )
        return replace(
            whole,
            nodes=Features(whole.nodes.types[nodes], whole.nodes.values[nodes]),
            pairs=Pairs(
                lengths.flatten().cumsum(0).view_as(lengths),
                pairs.sources[entries] + shift[run],
                pairs.codes[entries],
                self._sent(node_starts),
            ),
            graph_of_node=graph_of_node,
            peripheral_index=whole.peripheral_index[:, nodes],
            encodings={name: rows[nodes] for name, rows in whole.encodings.items()},
        )

    def _spans(self, firsts: Ints, lengths: Ints) -> tuple[Tensor, Tensor]:
        """The positions in these runs, and the run of each."""
        offsets = starts_of(lengths)
        run = torch.repeat_interleave(self._sent(lengths), output_size=int(offsets[-1]))
        steps = torch.arange(len(run), device=run.device)
        return steps + self._sent(firsts - offsets[:-1])[run], run

    def _sent(self, array: Ints) -> Tensor:
        return torch.from_numpy(array).to(self._whole.graph_of_node.device)


def _bytes(data: StructuredGraphs) -> int:
    nodes, hops = data.graphs.nodes, data.hops
    arrays = nodes.types, nodes.values, hops.starts, hops.sources, *data.encodings.values()
    return sum(array.nbytes for array in arrays) + hops.paths.nbytes
