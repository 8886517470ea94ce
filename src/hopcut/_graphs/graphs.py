"""A collection of undirected graphs. A data set and a batch are both one of these."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hopcut._graphs.arrays import Floats, Ints, spans, starts_of
from hopcut._graphs.distinct import DistinctRows


@dataclass(frozen=True)
class Attributes:
    """What nodes or edges carry, one row each. Either part may have no columns."""

    types: Ints
    """int32 ``[rows, categorical columns]``"""
    values: Floats
    """float32 ``[rows, continuous columns]``"""

    @classmethod
    def of(cls, rows: int, types: ArrayLike | None = None, values: ArrayLike | None = None) -> Self:
        absent = np.empty((rows, 0))
        return cls(
            np.ascontiguousarray(absent if types is None else types, dtype=np.int32),
            np.ascontiguousarray(absent if values is None else values, dtype=np.float32),
        )

    @classmethod
    def joined(cls, parts: Sequence["Attributes"]) -> Self:
        types, values = zip(*((part.types, part.values) for part in parts), strict=True)
        return cls(np.concatenate(types), np.concatenate(values))

    @property
    def columns(self) -> tuple[int, int]:
        return self.types.shape[1], self.values.shape[1]

    def describe(self) -> str:
        return "{} type(s) and {} value(s)".format(*self.columns)

    def take(self, rows: Ints) -> "Attributes":
        return Attributes(self.types[rows], self.values[rows])

    def distinct(self) -> tuple["Attributes", Ints]:
        """The distinct rows, continuous values compared bit by bit, and each row's number."""
        found = DistinctRows.of(np.concatenate([self.types, self.values.view(np.int32)], axis=1))
        types, bits = map(np.ascontiguousarray, np.hsplit(found.rows, [self.types.shape[1]]))
        return Attributes(types, bits.view(np.float32)), found.index


@dataclass(frozen=True)
class Selection:
    """Where some graphs of a collection lie in it, and how their nodes are renumbered."""

    first: Ints
    """``[graphs]`` each graph's first node"""
    stop: Ints
    """``[graphs]`` one past its last node"""
    nodes: Ints
    """``[nodes]`` all their nodes, in the new order"""
    shift: Ints
    """``[graphs]`` new node number minus old"""

    def lists(self, starts: Ints, members: Ints) -> tuple[Ints, Ints, Ints]:
        """Cut the selected nodes' neighbour lists out of compressed rows.

        ``starts`` is ``[lists per node, nodes + 1]``. Returns the new starts, the renumbered
        members, and the members' old positions, with which to cut whatever lies beside them.
        """
        begin, end = starts[:, self.first].ravel(), starts[:, self.stop].ravel()
        positions = spans(begin, end)
        shift = np.repeat(np.tile(self.shift, len(starts)), end - begin)
        lengths = starts[:, self.nodes + 1] - starts[:, self.nodes]
        return stacked_starts(lengths), (members[positions] + shift).astype(np.int32), positions


def stacked_starts(lengths: Ints) -> Ints:
    """Offsets ``[lists, nodes + 1]`` for run lengths ``[lists, nodes]``, stored list after list."""
    padded = np.zeros((len(lengths), lengths.shape[1] + 1), np.int64)
    padded[:, 1:] = lengths
    return padded.cumsum().reshape(padded.shape)


@dataclass(frozen=True)
class Graphs:
    """Graphs side by side, nodes numbered through, each edge stored in both directions."""

    node_starts: Ints
    """int64 ``[graphs + 1]``: graph g has the nodes ``node_starts[g]:node_starts[g + 1]``"""
    edge_starts: Ints
    """int64 ``[nodes + 1]``: node v has the edges ``edge_starts[v]:edge_starts[v + 1]``"""
    neighbours: Ints
    """int32 ``[directed edges]``, ascending for each node"""
    nodes: Attributes
    edges: Attributes

    @classmethod
    def from_edges(
        cls,
        node_counts: ArrayLike,
        ends: Ints,
        nodes: Attributes | None = None,
        edges: Attributes | None = None,
    ) -> Self:
        """Build from ``ends`` ``[edges, 2]``, given in the collection's node numbers.

        Every edge is undirected. Self-loops are dropped, and of repeated edges the first stays.
        """
        node_starts = starts_of(node_counts)
        total = int(node_starts[-1])
        low, high = np.sort(ends.astype(np.int64), axis=1).T
        _, kept = np.unique(low * total + high, return_index=True)
        kept = kept[low[kept] != high[kept]]
        targets = np.concatenate([high[kept], low[kept]])
        sources = np.concatenate([low[kept], high[kept]])
        order = np.argsort(targets, kind="stable")
        return cls(
            node_starts,
            starts_of(np.bincount(targets, minlength=total)),
            sources[order].astype(np.int32),
            nodes or Attributes.of(total),
            (edges or Attributes.of(len(ends))).take(np.tile(kept, 2)[order]),
        )

    @classmethod
    def joined(cls, parts: Sequence["Graphs"]) -> Self:
        firsts = starts_of([part.node_count for part in parts]).tolist()
        return cls(
            starts_of(np.concatenate([np.diff(part.node_starts) for part in parts])),
            starts_of(np.concatenate([np.diff(part.edge_starts) for part in parts])),
            np.concatenate([part.neighbours + at for part, at in zip(parts, firsts, strict=False)]),
            Attributes.joined([part.nodes for part in parts]),
            Attributes.joined([part.edges for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.node_starts) - 1

    @property
    def node_count(self) -> int:
        return int(self.node_starts[-1])

    @property
    def targets(self) -> Ints:
        """``[directed edges]`` the node whose neighbour is listed there"""
        return np.repeat(np.arange(self.node_count), np.diff(self.edge_starts))

    @property
    def graph_of_node(self) -> Ints:
        return np.repeat(np.arange(len(self)), np.diff(self.node_starts))

    def between(self, first: int, stop: int) -> "Graphs":
        """The graphs that make up the nodes ``first:stop``."""
        low, high = np.searchsorted(self.node_starts, [first, stop])
        return self.take(self.select(np.arange(low, high)))

    def blocks(self, graphs: Ints, size: int) -> Iterator["Graphs"]:
        """Some of the graphs, so many at a time."""
        for first in range(0, len(graphs), size):
            yield self.take(self.select(graphs[first : first + size]))

    def digest(self) -> str:
        found = hashlib.sha256(repr([self.nodes.columns, self.edges.columns]).encode())
        for array in (
            self.node_starts, self.edge_starts, self.neighbours, self.nodes.types,
            self.edges.types, self.nodes.values, self.edges.values,
        ):  # fmt: skip
            found.update(np.ravel(array).data)
        return found.hexdigest()

    def select(self, graphs: Ints) -> Selection:
        first, stop = self.node_starts[graphs], self.node_starts[graphs + 1]
        return Selection(first, stop, spans(first, stop), starts_of(stop - first)[:-1] - first)

    def take(self, selection: Selection) -> "Graphs":
        starts, neighbours, edges = selection.lists(self.edge_starts[None], self.neighbours)
        return Graphs(
            starts_of(selection.stop - selection.first),
            starts[0],
            neighbours,
            self.nodes.take(selection.nodes),
            self.edges.take(edges),
        )
