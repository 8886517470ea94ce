"""Which reader a file or folder needs."""

import re
from dataclasses import replace
from pathlib import Path

from hopcut._errors import HopcutError
from hopcut._io import parquet, sdf, workbooks
from hopcut._io.delimited import SMI_SUFFIXES, is_smi, parse_smi, parse_table
from hopcut._io.files import STANDARD_STREAM, format_suffix, read_bytes, source_name
from hopcut._io.gin_text import is_gin_text, parse_gin_text
from hopcut._io.graph6 import graph6_column, is_graph6, parse_graph6
from hopcut._io.graph_set import GraphSet
from hopcut._io.json_lines import parse_json_lines
from hopcut._io.layout import Landmarks
from hopcut._io.pages import Pages
from hopcut._io.text import Text, read_text
from hopcut._io.tu import find_edge_file, read_tu

_GRAPH6_HEADER = re.compile(
    r"(^|[,;|\t])[ \"]*graph6[ \"]*([,;|\t\r]|$)", re.IGNORECASE | re.MULTILINE
)
_REMEDIES = {".json": "write one graph to a line, as .jsonl", ".zip": "unpack it first"}


def read_data(path: Path, molecules: Landmarks, sheet: str | None) -> Pages | GraphSet:
    """Graphs, or else a table in which to look for molecules."""
    if path.is_dir():
        return _read_folder(path)
    suffix, source = format_suffix(path), source_name(path)
    if suffix in _REMEDIES and path.exists():
        raise HopcutError(f"{path}: {suffix} files cannot be read; {_REMEDIES[suffix]}")
    if suffix in workbooks.SUFFIXES:
        return Pages.of(workbooks.parse_workbook(read_bytes(path), source, molecules, sheet))
    if suffix in parquet.SUFFIXES:
        return parquet.read_parquet(path)
    if path.name.removesuffix(".gz").endswith("_A.txt"):
        return read_tu(path)
    return _parse_text(Text(path), suffix, molecules, path == STANDARD_STREAM)


def _parse_text(
    text: Text, suffix: str, molecules: Landmarks, is_nameless: bool
) -> Pages | GraphSet:
    head, source = text.head, text.source
    if "\0" in head:
        raise HopcutError(f"{source} is not text; save it as CSV, or name it after its format")
    if suffix in sdf.SUFFIXES or (is_nameless and sdf.is_sdf(head)):
        return sdf.parse_sdf(text)
    if suffix in {".jsonl", ".ndjson"} or (is_nameless and head.lstrip().startswith('{"')):
        records, lines = parse_json_lines("".join(text), source)
        return GraphSet.of(records, source, lines)
    if suffix in {".g6", ".graph6"} or head.startswith(">>graph6<<"):
        return parse_graph6("".join(text), source)
    if is_gin_text(head):
        return parse_gin_text("".join(text), source)
    if molecules.column_name is None and _GRAPH6_HEADER.search(head[:4096]):
        return graph6_column(parse_table(text, Landmarks(is_graph6, "graph6")).whole())
    if suffix in SMI_SUFFIXES or (is_nameless and is_smi(text, molecules)):
        return parse_smi(text, molecules)
    return parse_table(text, molecules)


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
