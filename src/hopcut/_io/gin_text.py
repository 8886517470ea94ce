"""Graphs in the text format of DGCNN and GIN.

The first line counts the graphs. A graph is a line ``nodes class`` and then a line for each node:
``type degree neighbour... value...``.
"""

import re
from dataclasses import replace

from hopcut._errors import HopcutError, located
from hopcut._io.graph_set import GraphSet, Record, numbered_lines

_START = re.compile(r"\s*\d+[ \t]*[\r\n]\s*\d+[ \t]+\S+[ \t]*([\r\n]|$)")


def is_gin_text(text: str) -> bool:
    return bool(_START.match(text))


def parse_gin_text(text: str, source: str) -> GraphSet:
    (_, announced), *lines = numbered_lines(text)
    records, starts, at = [], [], 0
    while at < len(lines):
        number, line = lines[at]
        with located(f"{source}, line {number}"):
            if not (head := re.fullmatch(r"([0-9]{1,9})\s+(\S+)", line)):
                raise HopcutError("a graph must start with its number of nodes and its class")
            count = int(head[1])
            if at + count >= len(lines):
                raise HopcutError(f"the file ends before this graph's {count} nodes do")
        records.append(
            replace(_graph(lines[at + 1 : at + 1 + count], source), columns={"y": head[2]})
        )
        starts.append(number)
        at += count + 1
    if len(records) != int(announced):
        raise HopcutError(
            f"{source}, line 1: it says {announced} graphs, but {len(records)} follow"
        )
    return replace(GraphSet.of(records, source, starts), y_is_class=True)


def _graph(lines: list[tuple[int, str]], source: str) -> Record:
    types, ends, values = [], [], []
    for node, (number, line) in enumerate(lines):
        try:
            kind, degree, *rest = line.split()
            neighbours = list(map(int, rest[: int(degree)]))
            types.append(int(kind))
            values.append(list(map(float, rest[int(degree) :])))
            fits = len(neighbours) == int(degree) and len(values[-1]) == len(values[0])
        except ValueError:
            fits = False
        if not fits or not all(0 <= other < len(lines) for other in neighbours):
            raise HopcutError(
                f"{source}, line {number}: a node's line must have its type, its number of "
                f"neighbours, and that many numbers from 0 to {len(lines) - 1}"
            )
        ends += [(node, other) for other in neighbours]
    with located(f"{source}, graph before line {lines[-1][0] + 1}" if lines else source):
        return Record.of(len(lines), ends, types, values)
