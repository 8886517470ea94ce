"""What a network reads: a few graphs as tensors."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from hopcut._graphs.arrays import Floats, Ints
from hopcut._graphs.distinct import DistinctRows
from hopcut._graphs.graphs import Attributes
from hopcut._ops.pairs import Pairs
from hopcut._structure.structured import StructuredGraphs


@dataclass(frozen=True)
class Features:
    types: Tensor
    """int32 ``[rows, categorical columns]``; -1 is a value that training never saw"""
    values: Tensor
    """``[rows, continuous columns]``"""


@dataclass(frozen=True)
class Batch:
    nodes: Features
    edge_kinds: Features
    """The distinct edges. A code below their number is a row here; the rest are path counts."""
    pairs: Pairs
    graph_of_node: Tensor
    """int64 ``[nodes]``"""
    peripheral_rows: Tensor
    """int32 ``[distinct rows, columns]``, as ``_structure.peripheral`` lays them out"""
    peripheral_index: Tensor
    """int32 ``[hops, nodes]``"""

    @classmethod
    def of(cls, data: StructuredGraphs, device: torch.device | str = "cpu") -> Self:
        def tensor(array: Ints | Floats) -> Tensor:
            return torch.from_numpy(array).to(device)

        graphs, hops = data.graphs, data.hops
        kinds, kind_of_edge = _edge_kinds(graphs.edges)
        codes = hops.paths + (len(kinds.types) - 1)
        codes[: len(kind_of_edge)] = kind_of_edge
        peripheral = data.peripheral or DistinctRows(
            np.empty((1, 0), np.int32), np.zeros((len(hops.starts), graphs.node_count), np.int32)
        )
        return cls(
            Features(tensor(graphs.nodes.types), tensor(graphs.nodes.values)),
            Features(tensor(kinds.types), tensor(kinds.values)),
            Pairs(*map(tensor, (hops.starts, hops.sources, codes, graphs.node_starts))),
            tensor(np.repeat(np.arange(len(graphs)), np.diff(graphs.node_starts))),
            tensor(peripheral.rows),
            tensor(peripheral.index),
        )

    @property
    def graph_count(self) -> int:
        return len(self.pairs.node_starts) - 1


def _edge_kinds(edges: Attributes) -> tuple[Attributes, Ints]:
    """The distinct rows of ``edges``, continuous values compared bit by bit, and each edge's row."""
    columns = edges.types.shape[1]
    distinct = DistinctRows.of(np.concatenate([edges.types, edges.values.view(np.int32)], axis=1))
    types, bits = (np.ascontiguousarray(part) for part in np.hsplit(distinct.rows, [columns]))
    return Attributes(types, bits.view(np.float32)), distinct.index
