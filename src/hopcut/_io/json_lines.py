"""Graphs in JSON lines, as docs/graphs.md describes them."""

import json
from dataclasses import replace
from typing import Any

from hopcut._errors import HopcutError, located, near_matches
from hopcut._io.graph_set import Record, numbered_lines

_STRUCTURE = ("nodes", "atoms", "edges", "node_values", "edge_values")


def parse_json_lines(text: str, source: str) -> tuple[list[Record], list[int]]:
    """The graphs, and the line of each."""
    records: list[Record] = []
    lines = list(numbered_lines(text))
    for number, line in lines:
        with located(f"{source}, line {number}"):
            try:
                fields = json.loads(line)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", "too large")
                raise HopcutError(f"not one whole JSON object ({cause})") from None
            records.append(_record(fields))
            if ("y_0" in records[0].columns and "y_0" in records[-1].columns) and (
                _target_count(records[0]) != _target_count(records[-1])
            ):
                raise HopcutError("the length of 'y' changes; a value for each node is 'node_y'")
    return records, [number for number, _ in lines]


def _target_count(record: Record) -> int:
    return sum(name.startswith("y_") for name in record.columns)


def _record(fields: Any) -> Record:
    if not isinstance(fields, dict):
        raise HopcutError('a line must be an object, such as {"nodes": 2, "edges": [[0, 1]]}')
    nodes, edges = fields.get("nodes", fields.get("atoms")), fields.get("edges")
    if not isinstance(nodes, int | list):
        raise HopcutError("'nodes' must give the number of nodes, or list their types")
    if not isinstance(edges, list) or not all(isinstance(edge, list) for edge in edges):
        raise HopcutError("'edges' must be a list of [u, v] or [u, v, type], which may be empty")
    count = nodes if isinstance(nodes, int) else len(nodes)
    record = Record.of(
        count,
        [edge[:2] for edge in edges],
        None if isinstance(nodes, int) else nodes,
        fields.get("node_values"),
        [edge[2:] for edge in edges],
        fields.get("edge_values"),
    )
    columns, node_columns = {}, {}
    for name, value in fields.items():
        if name in _STRUCTURE:
            continue
        if not isinstance(value, list | dict):
            columns[name] = value
        elif name == "y" and _is_flat(value):
            columns |= {f"y_{at}" if len(value) > 1 else "y": v for at, v in enumerate(value)}
        elif name.startswith("node_") and _is_flat(value) and len(value) == count:
            node_columns[name] = value
        else:
            raise HopcutError(
                f"{name!r} must be one value, or be called 'node_...' and have one for each of the "
                f"{count} nodes{near_matches(name, _STRUCTURE)}"
            )
    return replace(record, columns=columns, node_columns=node_columns)


def _is_flat(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(cell, list | dict) for cell in value)
