"""From a PyG batch to the batch that the layers read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Numbers
from hopcut._graphs.distinct import DistinctRows
from hopcut._graphs.graphs import Attributes, Graphs, stacked_starts
from hopcut._graphs.vocabulary import Vocabulary
from hopcut._io.graph_objects import pyg_ends, pyg_sizes
from hopcut._nn.batch import Batch, Features
from hopcut._pyg.stamps import HOPS, SUBSTRUCTURES
from hopcut._settings.choices import check_needed, choose_settings
from hopcut._settings.network import NetworkSettings
from hopcut._settings.training import TrainingSettings
from hopcut._structure.encodings import Encodings, encoding_columns
from hopcut._structure.hops import Hops, find_hops
from hopcut._structure.structured import StructuredGraphs


def vocabulary(channels: int, types: Sequence[int], what: str) -> Vocabulary:
    if isinstance(types, int):
        raise HopcutError(f"{what}_types has a number for each column, as in [{types}]")
    if channels < 0 or (channels and types):
        raise HopcutError(f"give the {what}s either a number of channels, from 0, or their types")
    return Vocabulary.plain(tuple(types), channels)


@dataclass(frozen=True)
class Adapter:
    settings: NetworkSettings
    chosen: frozenset[str]
    nodes: Vocabulary
    edges: Vocabulary
    unread: tuple[str, ...] = ()
    """Settings of the transforms that shape nothing here"""

    @classmethod
    def choose(
        cls, chosen: Mapping[str, Any], nodes: Vocabulary, edges: Vocabulary, node_level: bool
    ) -> Self:
        check_needed(chosen, node_level)
        for name in chosen.keys() & {*TrainingSettings.model_fields, "max_pairs", "max_work"}:
            raise HopcutError(f"the setting {name!r} would have no effect on a network")
        return cls(choose_settings(chosen).network, frozenset(chosen), nodes, edges)

    @torch.compiler.disable
    def batch(self, data: Any, device: torch.device) -> Batch:
        """Gradients reach ``data.x`` and ``data.edge_attr``."""
        count, ends = data.num_nodes or 0, pyg_ends(data)
        nodes = _features(data.x, count, self.nodes, "x", device)
        edges = _features(data.edge_attr, len(ends), self.edges, "edge_attr", device)
        # Continuous features stay in torch; each edge carries only the number of its row.
        kinds = np.arange(len(ends))[:, None] if self.edges.continuous else _array(edges.types)
        graphs = Graphs.from_edges(pyg_sizes(data), ends, edges=Attributes.of(len(ends), kinds))
        if (graphs.graph_of_node[graphs.targets] != graphs.graph_of_node[graphs.neighbours]).any():
            raise HopcutError("an edge joins two graphs of the batch")
        batch = replace(Batch.of(self._structure(data, graphs), device), nodes=nodes)
        if self.edges.continuous:
            rows = batch.edge_kinds.types[:, 0]
            batch = replace(batch, edge_kinds=Features(edges.types[rows], edges.values[rows]))
        return batch

    def _structure(self, data: Any, graphs: Graphs) -> StructuredGraphs:
        settings, names = self.settings, encoding_columns(self.settings)
        if settings.hops > 1 or settings.peripheral_encoding:
            HOPS.check(data, settings, self.chosen)
            hops = self._hops(data, graphs)
        else:
            hops = find_hops(graphs, 1, "spd", 1)
        block, shared = np.zeros(graphs.node_count, np.int32), np.empty((0, 3), np.int32)
        if names:
            SUBSTRUCTURES.check(data, settings, self.chosen, self.unread)
        if settings.cut_encoding:
            block = _array(data.cut_block)
        if settings.ring_encoding:
            shared = np.stack([*_array(data.ring_index)[::-1], _array(data.ring_length)], axis=1)
        nodes = {name: _array(data[f"{name}_encoding"]) for name in names}
        encodings = Encodings(nodes, block.astype(np.int32), shared.astype(np.int32))
        if names and (
            not np.array_equal(_array(data.substructure_degree), np.diff(graphs.edge_starts))
            or any(len(a) != graphs.node_count for a in (block, *nodes.values()))
            or (shared[:, :2] >= graphs.node_count).any()
        ):
            raise _changed_since("Substructures")
        return StructuredGraphs(
            graphs,
            hops,
            self._peripheral(data, graphs) if settings.peripheral_encoding else None,
            nodes,
            encodings.marks(hops) if settings.architecture.family == "hopcut" else None,
        )

    def _hops(self, data: Any, graphs: Graphs) -> Hops:
        (sources, targets), (hop, paths) = _array(data.hop_index), _array(data.hop_attr).T
        hops, count = self.settings.hops, graphs.node_count
        if (np.maximum(sources, targets) >= count).any():
            raise _changed_since("KHop")
        order = np.argsort(hop.astype(np.int8), kind="stable")[: np.count_nonzero(hop <= hops)]
        slots = (hop[order] - 1).astype(np.int64) * count + targets[order]
        starts = stacked_starts(np.bincount(slots, minlength=hops * count).reshape(hops, count))
        sources = sources[order].astype(np.int32)
        if not np.array_equal(sources[: starts[0, -1]], graphs.neighbours):
            raise _changed_since("KHop")
        return Hops(
            starts, sources, paths[order].clip(1, self.settings.path_codes).astype(np.int32)
        )

    def _peripheral(self, data: Any, graphs: Graphs) -> DistinctRows:
        """The transform has no caps, and may have seen edge types that the network does not."""
        s, rows = self.settings, _array(data.peripheral)
        if len(rows) != graphs.node_count:
            raise _changed_since("KHop")
        found = DistinctRows.of(np.ascontiguousarray(rows[:, : s.hops].swapaxes(0, 1), np.int32))
        caps = np.repeat(
            [self.edges.first_size, s.max_peripheral_edges, s.max_peripheral_pairs],
            [s.peripheral_slots, s.peripheral_slots, s.peripheral_radius + 1],
        )
        capped = found.rows
        if not self.edges.columns:
            capped = capped.copy()
            slots = s.peripheral_slots
            # The slots may lack some types, but each edge is two of the pairs at distance 1.
            counted, pairs = capped[:, slots : 2 * slots].sum(1), capped[:, 2 * slots + 1]
            capped[:, slots] = np.maximum(counted, pairs // 2)
            capped[:, 1:slots] = capped[:, slots + 1 : 2 * slots] = 0
        return DistinctRows(np.minimum(capped, caps).astype(np.int32), found.index)


def _changed_since(transform: str) -> HopcutError:
    return HopcutError(f"the graphs have changed since {transform} was applied; apply it last")


def _array(tensor: Tensor) -> Numbers:
    return tensor.detach().cpu().numpy()


def _features(
    tensor: Tensor | None, rows: int, known: Vocabulary, name: str, device: torch.device
) -> Features:
    columns = len(known.columns) + known.continuous
    if not rows or not columns:
        tensor = torch.zeros(rows, columns, dtype=torch.int32, device=device)
    elif tensor is not None and tensor.dim() == 1:
        tensor = tensor[:, None]
    if tensor is None or tensor.shape != (rows, columns):
        found = "there is none" if tensor is None else f"it is {list(tensor.shape)}"
        raise HopcutError(f"the network needs {name} of shape {[rows, columns]}, but {found}")
    if not known.columns:
        return Features(tensor[:, :0].int(), tensor)
    if (
        tensor.is_floating_point()
        or ((tensor < 0) | (tensor >= tensor.new_tensor(known.sizes))).any()
    ):
        raise HopcutError(f"{name} must hold whole numbers from 0 to below {list(known.sizes)}")
    return Features(tensor.int(), tensor[:, :0].float())
