"""Graphs in McKay's graph6, one to a line or in a table's column."""

import re
from dataclasses import replace

import numpy as np

from hopcut._errors import HopcutError, located
from hopcut._io.graph_set import GraphSet, Record, numbered_lines
from hopcut._io.table import Table

_GRAPH6 = re.compile(r"(>>graph6<<)?[?-~]+")


def is_graph6(text: str) -> bool:
    try:
        _record(text.strip())
    except HopcutError:
        return False
    return True


def parse_graph6(text: str, source: str) -> GraphSet:
    lines = [(number, line) for number, line in numbered_lines(text) if line != ">>graph6<<"]
    return _graph_set([line for _, line in lines], source, [number for number, _ in lines])


def graph6_column(table: Table) -> GraphSet:
    found = _graph_set(table.cells("graph6"), table.source, list(table.lines or ()))
    frame = table.frame.reset_index(drop=True)
    return replace(found, per_graph=frame, prefers_decimal_comma=table.prefers_decimal_comma)


def _graph_set(cells: list[str], source: str, lines: list[int]) -> GraphSet:
    records = []
    for row, cell in enumerate(cells):
        with located(f"{source}, line {lines[row]}" if lines else f"row {row}"):
            records.append(_record(cell))
    return GraphSet.of(records, source, lines or None)


def _record(text: str) -> Record:
    import networkx as nx  # Slow to import, and of no use to a chemist.

    if not _GRAPH6.fullmatch(text):
        is_other = text.startswith((":", "&", ">>sparse6", ">>digraph6"))
        hint = "; sparse6 and digraph6 cannot be read" if is_other else ""
        raise HopcutError(f"{text[:40]!r} is not graph6{hint}")
    try:
        graph = nx.from_graph6_bytes(text.encode())
    except (nx.NetworkXError, ValueError, IndexError):
        raise HopcutError("the graph6 code is too short or too long for its graph") from None
    return Record.of(len(graph), np.reshape(graph.edges, (-1, 2)))
