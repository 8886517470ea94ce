"""Numeric columns, such as temperature or pH, that a model reads beside the structure."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from hopcut._data.samples import Samples
from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Floats
from hopcut._graphs.graphs import Attributes, Graphs
from hopcut._io.numbers import decimal_mark, is_number, parse_numbers
from hopcut._io.table import Table

LARGEST = 1e12
"""Networks work in float32, and square what they are given."""


def with_extra_inputs(samples: Samples, columns: Sequence[str]) -> Samples:
    """Each node gets its row's numbers as further values. A row that lacks one becomes an error."""
    if not columns:
        return samples
    numbers = np.column_stack([_numbers(samples, column) for column in columns])
    graphs, usable, owners = samples.graphs, abs(numbers) <= LARGEST, samples.graph_of_sample
    per_node = np.where(usable, numbers, 0)
    if not samples.node_level:
        per_node = per_node[graphs.graph_of_node]
    values, reasons = np.hstack([graphs.nodes.values, per_node]), {}
    for at in np.flatnonzero(~usable.all(0)).tolist():
        cells = samples.cells(columns[at])
        for sample in np.flatnonzero(~usable[:, at]):
            cell, graph = cells[sample], int(owners[sample])
            fault = (
                "too large" if is_number(cell) else f"no number: {cell!r}" if cell else "missing"
            )
            node = f" of node {sample - graphs.node_starts[graph]}" * samples.node_level
            reasons[graph] = f"the extra input {columns[at]!r}{node} is {fault}"
    return replace(
        samples,
        graphs=replace(graphs, nodes=Attributes.of(len(values), graphs.nodes.types, values)),
        profiles=samples.profiles and replace(samples.profiles, conditions=numbers),
    ).without(reasons)


def extra_values(graphs: Graphs, count: int) -> Floats:
    """``[nodes, count]``, of graphs that have so many extra inputs."""
    values = graphs.nodes.values
    return values[:, values.shape[1] - count :]


def decimal_marks(pages: Iterable[Table], columns: Sequence[str]) -> dict[str, str]:
    """Each column's, from the whole table: one page might leave it open, or mislead."""
    shapes: dict[str, dict[str, tuple[str, str]]] = {column: {} for column in columns}
    prefers_comma = False
    for table in pages:
        prefers_comma = table.prefers_decimal_comma
        for column, seen in shapes.items():
            for row, cell in enumerate(_cells(table, column)):
                shape = re.sub(r"\d", "9", re.sub(r"^\D?0", "O", cell))
                if is_number(cell) and shape not in seen:
                    seen[shape] = cell, f"{table.where(row)}, column {column!r}"
    marks = {}
    for column, seen in shapes.items():
        cells, places = ([pair[at] for pair in seen.values()] for at in (0, 1))
        marks[column] = decimal_mark(dict(enumerate(cells)), places.__getitem__, prefers_comma)
    return marks


def _cells(table: Table, column: str) -> list[str]:
    if not table.matches(column):
        raise HopcutError(f"{table.source} lacks the model's extra input {column!r}")
    return table.cells(column)


def _numbers(samples: Samples, column: str) -> Floats:
    table = samples.table
    mark = (table.decimal_marks or decimal_marks([table], [column]))[column]
    cells = [cell if is_number(cell) else "" for cell in samples.cells(column)]
    return parse_numbers(cells, samples.in_column(column), mark=mark)
