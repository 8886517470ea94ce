"""Dates as people type them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime

import dateutil.parser
import numpy as np

from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Floats
from hopcut._io.numbers import is_missing, is_number

# Two short numbers and a year: 3/4/21 is in March or in April.
_OPEN_ORDER = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?(\d\d|\d{4})(?!\d).*")
_IN_ORDER = re.compile(
    r"\d{1,4}(\.0)?|\d{5}(\.\d+)?|(19|20)\d\d(0\d|1[0-2])[0-3]\d(\.0)?", re.ASCII
)
_YEAR_UNCLEAR = re.compile(r"\d\d-\d\d?-\d\d(?!\d).*")
_ISO = re.compile(r"\d{4}-\d\d-\d\d.*")
_FILLER = datetime(1, 1, 1)


def parse_dates(cells: Sequence[str], where: Callable[[int], str], pattern: str | None) -> Floats:
    """Numbers in the order of the dates, NaN where missing. ``pattern`` is as for ``strptime``.

    Years, a spreadsheet's count of days and 20210304 stand for themselves.
    """
    filled = {row: cell for row, cell in enumerate(cells) if not is_missing(cell)}
    if pattern is None and all(map(_IN_ORDER.fullmatch, filled.values())):
        return np.array(
            [float(cell) if row in filled else np.nan for row, cell in enumerate(cells)]
        )
    day_first = pattern is None and _is_day_first(filled, where)
    times = np.full(len(cells), np.nan)
    for row, cell in filled.items():
        try:
            date = _match(cell, pattern) if pattern else _parse(cell, day_first)
        except (ValueError, OverflowError, re.error):
            date = _FILLER
        if date.year == _FILLER.year:
            remedy = f" like {pattern!r}" if pattern else "; correct it, or give --date-format"
            raise HopcutError(f"{where(row)}: {cell!r} is no clear date{remedy}")
        times[row] = date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    return times


def _match(cell: str, pattern: str) -> datetime:
    """The pattern may leave out the time. A workbook's dates arrive as ISO, however they look."""
    for text in (cell, cell.split()[0]):
        with suppress(ValueError):
            return datetime.strptime(text, pattern)
    return datetime.fromisoformat(cell) if _ISO.fullmatch(cell) else _FILLER


def _parse(cell: str, day_first: bool) -> datetime:
    if is_number(cell) or _YEAR_UNCLEAR.fullmatch(cell):
        return _FILLER
    is_open = bool(_OPEN_ORDER.fullmatch(cell))
    return dateutil.parser.parse(cell, default=_FILLER, dayfirst=day_first and is_open)


def _is_day_first(filled: dict[int, str], where: Callable[[int], str]) -> bool:
    found = {
        row: match
        for row, cell in filled.items()
        if (match := _OPEN_ORDER.fullmatch(cell)) and not _YEAR_UNCLEAR.fullmatch(cell)
    }
    day_first = [row for row, match in found.items() if int(match[1]) > 12]
    month_first = [row for row, match in found.items() if int(match[3]) > 12]
    if day_first and month_first:
        raise HopcutError(
            f"{where(day_first[0])}: {filled[day_first[0]]!r} and {filled[month_first[0]]!r} "
            "disagree on the place of the day; write all dates alike, or give --date-format"
        )
    doubtful = [row for row, match in found.items() if int(match[1]) != int(match[3])]
    if doubtful and not day_first and not month_first:
        match = found[doubtful[0]]
        year = "%Y" if len(match[4]) == 4 else "%y"
        raise HopcutError(
            f"{where(doubtful[0])}: {match[0]!r} could start with the day or with the month; "
            f"give --date-format {match[2].join(['%d', '%m', year])} "
            f"or {match[2].join(['%m', '%d', year])}"
        )
    return bool(day_first)
