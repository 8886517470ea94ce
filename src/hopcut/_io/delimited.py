"""Tables of molecules in text files: CSV with any common separator, and ``.smi``."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from hopcut._errors import HopcutError
from hopcut._io.layout import Landmarks, find_layout
from hopcut._io.pages import Pages
from hopcut._io.rows import SAMPLE_ROWS, NumberedRow, find_header, text_pages
from hopcut._io.text import Text

SEPARATORS = ",\t;|"
SMI_SUFFIXES = {".smi", ".smiles"}

# A SMILES, its optional CXSMILES extension, and the rest of the line.
_SMI_LINE = re.compile(r"(\S+(?: \|[^|]*\|)?)\s*(.*)")


def parse_table(text: Text, landmarks: Landmarks) -> Pages:
    separator = max(SEPARATORS, key=lambda candidate: _fit(text, candidate, landmarks))
    header, skipped = find_header(_rows(text, separator), text.source, landmarks)

    def rows() -> Iterator[NumberedRow]:
        below = islice(_rows(text, separator), skipped, None)
        return _checked(header, below, separator, text.source)

    return text_pages(header, rows, text.source, separator == ";")


def is_smi(text: Text, landmarks: Landmarks) -> bool:
    """Whether spaces set more molecules free than any separator of a table does."""
    molecules = {mark: _fit(text, mark, landmarks)[0] for mark in SEPARATORS + " "}
    return max(molecules, key=molecules.__getitem__) == " "


def _rows(text: Text, separator: str) -> Iterator[NumberedRow]:
    """The rows that hold anything, each with the line on which it starts."""
    reader = csv.reader(text, delimiter=separator, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        place = f"{text.source}, line {line}"
        raise HopcutError(f"{place}: check the quotation marks ({error})") from None


def _fit(text: Text, separator: str, landmarks: Landmarks) -> tuple[int, int]:
    """How well a separator cuts the first rows: molecules set free, then columns in the header."""
    rows: list[list[str]] = []
    try:
        for _, cells in islice(_rows(text, separator), SAMPLE_ROWS):
            rows.append(cells)
    except HopcutError:
        pass  # A wrong separator upsets the quoting. If this one wins, the full read says so.
    layout = find_layout(rows, landmarks)
    return layout.molecules, len(rows[layout.header or 0]) if rows else 0


def _checked(
    header: list[str], rows: Iterable[NumberedRow], separator: str, source: str
) -> Iterator[NumberedRow]:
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
        yield line, cells


def parse_smi(text: Text, landmarks: Landmarks) -> Pages:
    """Each line is a SMILES and then its name, or the further columns that a header names."""

    def lines() -> Iterator[tuple[int, str]]:
        for number, line in enumerate(text, start=1):
            if line.strip() and not line.lstrip().startswith("#"):
                yield number, line.rstrip("\r\n")

    if not (top := next((line for _, line in lines()), "")):
        raise HopcutError(f"{text.source} is empty")
    first, rest = _smiles_and_rest(top)
    has_header = landmarks.is_name(first)
    # Only tabs can mark an empty cell, so each one counts.
    has_tabs = has_header and "\t" in top.strip()
    if has_header:
        header = top.rstrip().split("\t") if has_tabs else [first, *rest.split()]
    else:
        header = ["smiles", "name" if any(_smiles_and_rest(x)[1] for _, x in lines()) else ""]

    def cells(line: str) -> list[str]:
        if has_tabs:
            return line.split("\t", len(header) - 1)
        smiles, more = _smiles_and_rest(line)
        return [smiles, *more.split(None, len(header) - 2)]

    def rows() -> Iterator[NumberedRow]:
        return ((number, cells(line)) for number, line in islice(lines(), has_header, None))

    return text_pages(header, rows, text.source)


def _smiles_and_rest(line: str) -> list[str]:
    match = _SMI_LINE.match(line.strip())
    assert match, "the line is not blank"
    return list(match.groups())
