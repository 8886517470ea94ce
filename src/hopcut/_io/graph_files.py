"""Which reader a file or folder needs."""

import re
from dataclasses import replace
from pathlib import Path

from hopcut._errors import HopcutError
from hopcut._io.delimited import OTHER_FORMATS, parse_table
from hopcut._io.files import format_suffix, read_text
from hopcut._io.gin_text import is_gin_text, parse_gin_text
from hopcut._io.graph6 import graph6_column, is_graph6, parse_graph6
from hopcut._io.graph_set import GraphSet
from hopcut._io.json_lines import parse_json_lines
from hopcut._io.layout import Landmarks
from hopcut._io.table import Table
from hopcut._io.tu import find_edge_file, read_tu

_GRAPH6_HEADER = re.compile(
    r"(^|[,;|\t])[ \"]*graph6[ \"]*([,;|\t\r]|$)", re.IGNORECASE | re.MULTILINE
)


def read_data(path: Path, molecules: Landmarks) -> Table | GraphSet:
    """Graphs, or else a table in which to look for molecules."""
    if path.is_dir():
        return _read_folder(path)
    suffix, source = format_suffix(path), str(path)
    if suffix in OTHER_FORMATS and path.exists():
        remedy = "write one graph to a line, as .jsonl" if suffix == ".json" else "save it as CSV"
        raise HopcutError(f"{path}: {suffix} files cannot be read; {remedy}")
    if path.name.removesuffix(".gz").endswith("_A.txt"):
        return read_tu(path)
    text = read_text(path)
    if "\0" in text:
        raise HopcutError(f"{path} is not a text file; save it as CSV")
    if suffix in {".jsonl", ".ndjson"}:
        records, lines = parse_json_lines(text, source)
        return GraphSet.of(records, source, lines)
    if suffix in {".g6", ".graph6"} or text.startswith(">>graph6<<"):
        return parse_graph6(text, source)
    if is_gin_text(text):
        return parse_gin_text(text, source)
    if molecules.column_name is None and _GRAPH6_HEADER.search(text[:4096]):
        return graph6_column(parse_table(text, path, Landmarks(is_graph6, "graph6")))
    return parse_table(text, path, molecules)


def _read_folder(folder: Path) -> GraphSet:
    if edge_file := find_edge_file(folder):
        return read_tu(edge_file)
    if parts := {
        part: path
        for part in ("train", "val", "valid", "validation", "test")
        for path in (folder / f"{part}.jsonl.gz", folder / f"{part}.jsonl")
        if path.is_file()
    }:
        return _read_parts(folder, parts)
    for path in (folder / f"{folder.resolve().name}.txt{ending}" for ending in ("", ".gz")):
        if path.is_file() and is_gin_text(text := read_text(path)):
            return parse_gin_text(text, str(path))
    raise HopcutError(
        f"{folder} is a folder, but has neither a TU data set's NAME_A.txt nor a train.jsonl"
    )


def _read_parts(folder: Path, parts: dict[str, Path]) -> GraphSet:
    records, lines = [], []
    for part, path in parts.items():
        for record, line in zip(*parse_json_lines(read_text(path), str(path)), strict=True):
            records.append(replace(record, columns=record.columns | {"split": part}))
            lines.append(f"{line} of {path.name}")
    return replace(GraphSet.of(records, str(folder), lines), split_column="split")
