"""Graphs as a reader found them, with whatever is written beside each graph and each node."""

import logging
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Ints, Numbers, starts_of
from hopcut._graphs.graphs import Attributes, Graphs
from hopcut._io.directions import ONE_IS_KEPT, copies_differ
from hopcut._io.limits import MAX_NODES, MAX_NODES_IN_ALL

log = logging.getLogger("hopcut")

Lines = Sequence[int | str] | None


@dataclass(frozen=True)
class Record:
    """One graph. ``Record.of`` checks its parts."""

    ends: Ints
    nodes: Attributes
    edges: Attributes
    columns: dict[str, Any] = field(default_factory=dict)
    node_columns: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        count: int,
        ends: Any,
        node_types: Any = None,
        node_values: Any = None,
        edge_types: Any = None,
        edge_values: Any = None,
    ) -> Self:
        if not 0 <= count <= MAX_NODES:
            raise HopcutError(f"a graph has 0 to {MAX_NODES:,} nodes, not {count:,}")
        pairs = _matrix(ends, len(ends), "edges") if len(ends) else np.empty((0, 2), int)
        if pairs.dtype.kind not in "iu" or pairs.shape[1] != 2:
            raise HopcutError("each edge must have two whole node numbers")
        if len(outside := pairs[(pairs < 0) | (pairs >= count)]):
            raise HopcutError(
                f"an edge names the node {outside[0]}, but there are {count} nodes, counted from 0"
            )
        return cls(
            pairs.astype(np.int64),
            _attributes(count, node_types, node_values, "node"),
            _attributes(len(pairs), edge_types, edge_values, "edge"),
        )


@dataclass(frozen=True)
class GraphSet:
    graphs: Graphs
    per_graph: pd.DataFrame
    per_node: pd.DataFrame
    source: str = "the data"
    lines: Lines = None
    """Each graph's first line in its file"""
    y_is_class: bool = False
    """Whether the format says that the numbers in ``y`` are classes"""
    split_column: str | None = None
    """The column with the split that comes with the data"""
    prefers_decimal_comma: bool = False

    @classmethod
    def of(cls, records: Sequence[Record], source: str, lines: Lines) -> Self:
        if not records:
            raise HopcutError(f"{source} holds no graph")
        counts = [len(record.nodes.types) for record in records]
        if sum(counts) > MAX_NODES_IN_ALL:
            raise HopcutError(f"{source} has over {MAX_NODES_IN_ALL:,} nodes, which is the limit")
        ends = [record.ends + at for record, at in zip(records, starts_of(counts), strict=False)]
        nodes, edges = (
            _joined([getattr(record, f"{part}s") for record in records], part, source, lines)
            for part in ("node", "edge")
        )
        if copies_differ(np.concatenate(ends), edges):
            log.warning("%s: %s", source, ONE_IS_KEPT)
        names = dict.fromkeys(name for record in records for name in record.node_columns)
        per_node = {
            name: [
                cell
                for record, count in zip(records, counts, strict=True)
                for cell in record.node_columns.get(name, [None] * count)
            ]
            for name in names
        }
        return cls(
            Graphs.from_edges(counts, np.concatenate(ends), nodes, edges),
            pd.DataFrame([record.columns for record in records], range(len(records)), dtype=object),
            pd.DataFrame(per_node, range(sum(counts)), dtype=object),
            source,
            lines,
        )

    def where(self, graph: int) -> str:
        return _where(self.source, self.lines, graph)


def numbered_lines(text: str) -> Iterable[tuple[int, str]]:
    """The lines that hold anything, stripped."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [(number, line.strip()) for number, line in enumerate(lines, start=1) if line.strip()]


def _where(source: str, lines: Lines, graph: int) -> str:
    return f"{source}, graph {graph}" + ("" if lines is None else f" (line {lines[graph]})")


def _matrix(cells: Any, rows: int, what: str) -> Numbers:
    try:
        array = np.asarray(cells)
    except ValueError:
        raise HopcutError(f"the {what} are not all of one length") from None
    if array.ndim not in {1, 2} or len(array) != rows:
        raise HopcutError(f"the {what} must be a list of {rows} values or of {rows} lists")
    return array[:, None] if array.ndim == 1 else array


def _attributes(rows: int, types: Any, values: Any, part: str) -> Attributes:
    if not rows:
        return Attributes.of(0)
    if types is not None:
        types = _matrix(types, rows, f"{part} types")
        if types.dtype.kind == "U":
            types = np.vectorize(_type_code, otypes=[int])(types)
        if types.dtype.kind not in "iubf" or (types % 1).any() or (abs(types) >= 2**31).any():
            raise HopcutError(
                f"{part} types are texts or whole numbers; give other numbers as {part} values"
            )
    if values is not None:
        values = _matrix(values, rows, f"{part} values")
        if values.dtype.kind not in "iubf" or not (abs(values) <= np.finfo(np.float32).max).all():
            raise HopcutError(f"{part} values must be finite numbers")
    return Attributes.of(rows, types, values)


def _type_code(text: str) -> int:
    """A text's number is the same in every file. Beside texts, NumPy makes numbers texts too."""
    return int(text) if text.removeprefix("-").isdecimal() else -(zlib.crc32(text.encode()) >> 1)


def _joined(parts: list[Attributes], what: str, source: str, lines: Lines) -> Attributes:
    filled = {graph: part for graph, part in enumerate(parts) if len(part.types)} or {0: parts[0]}
    first = next(iter(filled.values()))
    for graph, part in filled.items():
        if part.columns != first.columns:
            raise HopcutError(
                f"{_where(source, lines, graph)}: each {what} has {part.describe()}, "
                f"but in the graphs before it {first.describe()}"
            )
    return Attributes.joined(list(filled.values()))
