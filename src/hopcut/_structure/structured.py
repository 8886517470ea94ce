"""Graphs together with the structure features that a network's settings call for."""

from dataclasses import dataclass
from typing import Self

from hopcut._graphs.arrays import Ints
from hopcut._graphs.distinct import DistinctRows
from hopcut._graphs.graphs import Graphs
from hopcut._settings.network import NetworkSettings
from hopcut._structure.hops import Hops, find_hops
from hopcut._structure.peripheral import PeripheralShape, find_peripheral


def peripheral_shape(settings: NetworkSettings) -> PeripheralShape:
    return PeripheralShape(
        settings.peripheral_slots,
        settings.max_peripheral_edges,
        settings.peripheral_radius,
        settings.max_peripheral_pairs,
    )


@dataclass(frozen=True)
class StructuredGraphs:
    graphs: Graphs
    hops: Hops
    peripheral: DistinctRows | None

    @classmethod
    def of(cls, graphs: Graphs, settings: NetworkSettings, threads: int = 1) -> Self:
        hops = find_hops(graphs, settings.hops, settings.kernel, settings.path_codes, threads)
        peripheral = None
        if settings.architecture.peripheral:
            peripheral = find_peripheral(graphs, hops, peripheral_shape(settings), threads)
        return cls(graphs, hops, peripheral)

    def __len__(self) -> int:
        return len(self.graphs)

    def take(self, graphs: Ints) -> "StructuredGraphs":
        selection = self.graphs.select(graphs)
        return StructuredGraphs(
            self.graphs.take(selection),
            self.hops.take(selection),
            self.peripheral and self.peripheral.take(selection.nodes),
        )
