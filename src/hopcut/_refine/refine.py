"""Colour refinement over the features that a network's settings call for (KP-GNN, appendix C)."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from hopcut._graphs.colours import Colours, blend, class_count, of_attributes, of_multisets, of_rows
from hopcut._graphs.graphs import Graphs
from hopcut._settings.network import NetworkSettings
from hopcut._structure.structured import StructuredGraphs


@dataclass(frozen=True)
class Colouring:
    nodes: Colours
    graphs: Colours


class Refiner:
    """One round gives v the colour of

    (v's colour, for each hop k: (its peripheral subgraph, {{(u's colour, the pair's features)}}))

    With ``delayed``, as in GINE+, hop k reads the colours of k rounds ago.
    """

    def __init__(self, data: StructuredGraphs, delayed: bool = False) -> None:
        self._hops, self._delayed = data.hops, delayed
        self._pairs = data.hops.paths.astype(np.uint64)
        edges = of_attributes(data.graphs.edges)
        self._pairs[: len(edges)] = edges
        if data.marks is not None:
            self._pairs = blend(self._pairs, data.marks)
        self.peripheral = np.zeros((len(data.hops.starts), data.graphs.node_count), np.uint64)
        """``[hops, nodes]``"""
        if data.peripheral:
            self.peripheral = of_rows(data.peripheral.rows)[data.peripheral.index]

    def run(self, colours: Colours, rounds: int | None = None) -> Colours:
        """Without ``rounds``, until no class can split any more."""
        memory = len(self._hops.starts) if self._delayed else 1
        past, classes, stable_for = [colours], class_count(colours), 0
        for _ in count() if rounds is None else range(rounds):
            past = [self._round(past), *past][:memory]
            classes, before = class_count(past[0]), classes
            stable_for = stable_for + 1 if classes == before else 0
            if stable_for == memory:
                break
        return past[0]

    def _round(self, past: list[Colours]) -> Colours:
        colours = past[0]
        states = past if self._delayed else past * len(self._hops.starts)
        for state, starts, extra in zip(states, self._hops.starts, self.peripheral, strict=False):
            span = slice(starts[0], starts[-1])
            messages = blend(state)[self._hops.sources[span]] + self._pairs[span]
            colours = blend(colours, of_multisets(messages, starts - starts[0]), extra)
        return colours


def colour(
    graphs: Graphs, settings: NetworkSettings, rounds: int | None, threads: int
) -> Colouring:
    data = StructuredGraphs.of(graphs, settings, threads, exact=True)
    architecture = settings.architecture
    refiner = Refiner(data, delayed=architecture.first == "gin+")
    encodings = {name: of_rows(rows) for name, rows in data.encodings.items()}
    channels = [list(encodings.values())]
    if architecture.family == "hopcut":
        channels[0] += list(refiner.peripheral)
    elif {"ego", "cut"} <= encodings.keys():
        # SAGNN's two channels meet only after pooling.
        channels = [[c for name, c in encodings.items() if name != out] for out in ("cut", "ego")]
    own = of_attributes(graphs.nodes)
    nodes = [refiner.run(blend(own, *inputs), rounds) for inputs in channels]
    return Colouring(blend(*nodes), blend(*(of_multisets(c, graphs.node_starts) for c in nodes)))
