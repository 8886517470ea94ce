"""Graphs together with the structure features that a network's settings call for."""

from dataclasses import dataclass
from typing import Self

from hopcut._graphs.arrays import Ints, Numbers
from hopcut._graphs.distinct import DistinctRows
from hopcut._graphs.graphs import Graphs
from hopcut._settings.network import NetworkSettings
from hopcut._structure.encodings import encoding_columns, find_encodings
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
    encodings: dict[str, Numbers]
    """As ``Encodings.nodes``"""
    marks: Ints | None
    """One for each entry of ``hops``, if the network reads them"""

    @classmethod
    def of(
        cls, graphs: Graphs, settings: NetworkSettings, threads: int = 1, exact: bool = False
    ) -> Self:
        hops = find_hops(graphs, settings.hops, settings.kernel, settings.path_codes, threads)
        peripheral, nodes, marks = None, {}, None
        if settings.peripheral_encoding:
            peripheral = find_peripheral(graphs, hops, peripheral_shape(settings), threads)
        reads_marks = settings.architecture.family == "hopcut"
        if encoding_columns(settings) or reads_marks:
            encodings = find_encodings(graphs, settings, threads, exact)
            nodes, marks = encodings.nodes, encodings.marks(hops) if reads_marks else None
        return cls(graphs, hops, peripheral, nodes, marks)

    def __len__(self) -> int:
        return len(self.graphs)

    def take(self, graphs: Ints) -> "StructuredGraphs":
        selection = self.graphs.select(graphs)
        starts, sources, entries = selection.lists(self.hops.starts, self.hops.sources)
        return StructuredGraphs(
            self.graphs.take(selection),
            Hops(starts, sources, self.hops.paths[entries]),
            self.peripheral and self.peripheral.take(selection.nodes),
            {name: array[selection.nodes] for name, array in self.encodings.items()},
            None if self.marks is None else self.marks[entries],
        )
