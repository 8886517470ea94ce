"""Tables of molecules in text files: CSV with any common separator, and ``.smi``."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from hopcut._errors import HopcutError
from hopcut._io.layout import Landmarks, find_layout
from hopcut._io.rows import SAMPLE_ROWS, NumberedRow, split_header, text_table
from hopcut._io.table import Table

SEPARATORS = ",\t;|"
SMI_SUFFIXES = {".smi", ".smiles"}

# A SMILES, its optional CXSMILES extension, and the rest of the line.
_SMI_LINE = re.compile(r"(\S+(?: \|[^|]*\|)?)\s*(.*)")


def parse_table(text: str, source: str, landmarks: Landmarks) -> Table:
    separator = max(SEPARATORS, key=lambda candidate: _fit(text, candidate, landmarks))
    header, rows = split_header(list(_rows(text, separator, source)), source, landmarks)
    _check_widths(header, rows, separator, source)
    return text_table(header, rows, source, separator == ";")


def is_smi(text: str, landmarks: Landmarks) -> bool:
    """Whether spaces set more molecules free than any separator of a table does."""
    molecules = {mark: _fit(text, mark, landmarks)[0] for mark in SEPARATORS + " "}
    return max(molecules, key=molecules.__getitem__) == " "


def _rows(text: str, separator: str, source: str) -> Iterator[NumberedRow]:
    """The rows that hold anything, each with the line on which it starts."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise HopcutError(f"{source}, line {line}: check the quotation marks ({error})") from None


def _fit(text: str, separator: str, landmarks: Landmarks) -> tuple[int, int]:
    """How well a separator cuts the first rows: molecules set free, then columns in the header."""
    rows: list[list[str]] = []
    try:
        for _, cells in islice(_rows(text, separator, ""), SAMPLE_ROWS):
            rows.append(cells)
    except HopcutError:
        pass  # A wrong separator upsets the quoting. If this one wins, the full read says so.
    layout = find_layout(rows, landmarks)
    return layout.molecules, len(rows[layout.header or 0]) if rows else 0


def _check_widths(header: list[str], rows: list[NumberedRow], separator: str, source: str) -> None:
    named = max(position + 1 for position, name in enumerate(header) if name)
    for line, cells in rows:
        spilled = separator == "," and len(cells) > named and cells[named].isdigit()
        if spilled or any(cell.strip() for cell in cells[len(header) :]):
            cause = (
                "an unquoted decimal comma, or a comma in a name,"
                if separator == ","
                else (f"an unquoted {separator!r}")
            )
            raise HopcutError(
                f"{source}, line {line} has more cells than the header's {named}: "
                f"{cause} splits a cell in two"
            )


def parse_smi(text: str, source: str, landmarks: Landmarks) -> Table:
    """Each line is a SMILES and then its name, or the further columns that a header names."""
    lines = [
        (number, line.rstrip("\n"))
        for number, line in enumerate(io.StringIO(text, newline=None), start=1)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    if not lines:
        raise HopcutError(f"{source} is empty")
    rows = [(number, _smiles_and_rest(line)) for number, line in lines]
    first, rest = rows[0][1]
    if not landmarks.is_name(first):
        return text_table(["smiles", "name" if any(c[1] for _, c in rows) else ""], rows, source)
    if "\t" in lines[0][1].strip():
        # Only tabs can mark an empty cell, so each one counts.
        header = lines[0][1].rstrip().split("\t")
        rows = [(number, line.split("\t", len(header) - 1)) for number, line in lines]
    else:
        header = [first, *rest.split()]
        rows = [(n, [smiles, *more.split(None, len(header) - 2)]) for n, (smiles, more) in rows]
    return text_table(header, rows[1:], source)


def _smiles_and_rest(line: str) -> list[str]:
    match = _SMI_LINE.match(line.strip())
    assert match, "the line is not blank"
    return list(match.groups())
