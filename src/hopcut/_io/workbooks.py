"""Excel and OpenDocument workbooks."""

import io
import math
import re
from dataclasses import replace
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from hopcut._errors import HopcutError, listing, unknown_name
from hopcut._io.layout import Landmarks, find_layout
from hopcut._io.limits import check_zip
from hopcut._io.numbers import is_missing, split_bound
from hopcut._io.rows import SAMPLE_ROWS, NumberedRow, find_header, text_pages
from hopcut._io.table import Table

SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
# Excel's own limits.
MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS, DIGITS = 1_048_576, 16_384, 32_767, 15

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE]-[0-9]{1,2})?")


def parse_workbook(data: bytes, source: str, landmarks: Landmarks, sheet: str | None) -> Table:
    """The chosen sheet, or else the only visible one with molecules."""
    try:
        check_zip(data, source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: _rows(book, name) for name in _candidates(book, source, sheet)}
    except (CalamineError, BadZipFile, NotImplementedError, UnicodeError) as error:
        raise HopcutError(f"{source} cannot be read as a workbook: {error}") from None
    found = [*sheets] if len(sheets) == 1 else [n for n in sheets if _fits(sheets[n], landmarks)]
    if len(found) != 1:
        problem = "molecules on the sheets" if found else "no SMILES on any of the sheets"
        raise HopcutError(
            f"{source} has {problem} {listing(found or [*sheets])}; name one with --sheet"
        )
    place = f"{source}, sheet {found[0]!r}"
    header, skipped = find_header(sheets[found[0]], place, landmarks)
    rows = sheets[found[0]][skipped:]
    table = text_pages(header, lambda: rows, place).whole()
    return replace(table, name_row=lambda row: f"{place}, row {rows[row][0]}")


def _candidates(book: CalamineWorkbook, source: str, chosen: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if chosen is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    names = [sheet.name for sheet in sheets]
    if found := [name for name in names if name.casefold() == str(chosen).casefold()]:
        return found
    raise HopcutError(f"{source} has {unknown_name('sheet', str(chosen), names)}")


def _rows(book: CalamineWorkbook, name: str) -> list[NumberedRow]:
    cells = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    rows = enumerate(([*map(_text, row)] for row in cells), start=1)
    return [(number, row) for number, row in rows if any(map(str.strip, row))]


def _text(cell: object) -> str:
    """The cell as a CSV file would hold it."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        digits = None if cell.is_integer() else DIGITS
        return np.format_float_positional(cell, digits, fractional=False, trim="-")
    return str(cell)


def _fits(rows: list[NumberedRow], landmarks: Landmarks) -> bool:
    sample = [cells for _, cells in rows[:SAMPLE_ROWS]]
    column = find_layout(sample, landmarks).molecule_column
    # Flags and units such as N or C are valid SMILES by accident.
    return any(
        len(row[column].strip()) > 1 and landmarks.is_molecule(row[column]) for row in sample
    )


def as_workbook(frame: pd.DataFrame) -> bytes:
    """An .xlsx file. No text becomes a formula, a link or a date, and ``007`` stays ``007``."""
    import xlsxwriter  # Slow to import, and seldom needed.

    if len(frame) >= MAX_ROWS or frame.shape[1] > MAX_COLUMNS:
        raise HopcutError("the table is too large for Excel; write .csv or .parquet")
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        decimals = {n: book.add_format({"num_format": f"{0:.{n}f}"}) for n in range(DIGITS)}
        for at, (name, column) in enumerate(frame.items()):
            sheet.write_string(0, at, _short(name))
            filled = zip(np.flatnonzero(column.notna()).tolist(), column.dropna(), strict=True)
            cells = {row + 1: cell for row, cell in filled if str(cell)}
            is_numeric = all(_is_measurement(str(cell)) for cell in cells.values())
            for row, cell in cells.items():
                if isinstance(cell, float) and math.isfinite(cell):
                    sheet.write_number(row, at, cell)
                elif is_numeric and _PLAIN_NUMBER.fullmatch(str(cell)):
                    shown = (
                        None
                        if "-" in str(cell)[1:]
                        else decimals.get(len(str(cell).partition(".")[2]))
                    )
                    sheet.write_number(row, at, float(cell), shown)
                else:
                    sheet.write_string(row, at, _short(cell))
    return data.getvalue()


def _is_measurement(cell: str) -> bool:
    return bool(_PLAIN_NUMBER.fullmatch(cell)) or is_missing(cell) or split_bound(cell)[1] != cell


def _short(cell: object) -> str:
    if len(text := str(cell)) > MAX_CHARACTERS:
        raise HopcutError(f"the cell {text[:20]!r}... is too long for Excel; write CSV")
    return text
