"""What a network reads: a few graphs as tensors."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from hopcut._graphs.arrays import Floats, Ints
from hopcut._graphs.distinct import DistinctRows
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
    pair_kinds: Tensor
    """int32 ``[kinds, 3]``: the distinct (hop, code, mark). Where pairs have marks, ``pairs.codes``
    holds rows of this in the place of codes."""
    graph_of_node: Tensor
    """int64 ``[nodes]``"""
    peripheral_rows: Tensor
    """int32 ``[distinct rows, columns]``, as ``_structure.peripheral`` lays them out"""
    peripheral_index: Tensor
    """int32 ``[hops, nodes]``"""
    encodings: dict[str, Tensor]
    """``[nodes, columns]`` each"""

    @classmethod
    def of(cls, data: StructuredGraphs, device: torch.device | str = "cpu") -> Self:
        def tensor(array: Ints | Floats) -> Tensor:
            return torch.from_numpy(np.require(array, requirements="W")).to(device)

        graphs, hops = data.graphs, data.hops
        kinds, kind_of_edge = graphs.edges.distinct()
        codes = hops.paths + (len(kinds.types) - 1)
        codes[: len(kind_of_edge)] = kind_of_edge
        pair_kinds = DistinctRows(np.empty((0, 3), np.int32), codes)
        if data.marks is not None:
            pair_kinds = DistinctRows.of(np.stack([hops.hop_of_entry, codes, data.marks], axis=1))
        peripheral = data.peripheral or DistinctRows(
            np.empty((1, 0), np.int32), np.zeros((len(hops.starts), graphs.node_count), np.int32)
        )
        return cls(
            Features(tensor(graphs.nodes.types), tensor(graphs.nodes.values)),
            Features(tensor(kinds.types), tensor(kinds.values)),
            Pairs(*map(tensor, (hops.starts, hops.sources, pair_kinds.index, graphs.node_starts))),
            tensor(pair_kinds.rows),
            tensor(graphs.graph_of_node),
            tensor(peripheral.rows),
            tensor(peripheral.index),
            {name: tensor(array) for name, array in data.encodings.items()},
        )

    @property
    def graph_count(self) -> int:
        return len(self.pairs.node_starts) - 1
