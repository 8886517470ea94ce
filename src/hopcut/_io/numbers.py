"""Numbers as people type them."""

import logging
import math
import re
from collections.abc import Callable, Sequence

import numpy as np

from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Floats

log = logging.getLogger("hopcut")

MISSING = frozenset({
    "", "-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "#n/a", "nan", "nd", "n.d.", "n.d",
    "null",
})  # fmt: skip


def _style(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands}' \u00a0\u202f]\d{{3}})+)"
    return re.compile(rf"[-+−]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?", re.ASCII)


_RELATION = re.compile(r"(<<|>>|[<>]=?|[≤≥=~≈])\s*(.*)")
_POINT, _COMMA = _style(".", ","), _style(",", ".")


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING


def is_number(cell: str) -> bool:
    return bool(_POINT.fullmatch(cell) or _COMMA.fullmatch(cell))


def split_bound(cell: str) -> tuple[int, str]:
    """-1 for ``<5``, 1 for ``>= 5`` and 0 for ``=5``, ``~5`` or anything else; and the rest."""
    match = _RELATION.fullmatch(cell)
    if not match or not is_number(match[2]):
        return 0, cell
    return -1 if match[1][0] in "<≤" else 1 if match[1][0] in ">≥" else 0, match[2]


def parse_numbers(
    cells: Sequence[str],
    where: Callable[[int], str],
    prefers_decimal_comma: bool = False,
    mark: str | None = None,
) -> Floats:
    """A column's values, NaN where missing. The whole column uses one decimal mark."""
    filled = {row: cell for row, cell in enumerate(cells) if not is_missing(cell)}
    for row, cell in filled.items():
        if not is_number(cell):
            kind = (
                "a bound, not a measured value" if split_bound(cell)[0] else "not a finite number"
            )
            raise HopcutError(f"{where(row)}: {cell!r} is {kind}; correct it or empty the cell")
    mark = mark or decimal_mark(filled, where, prefers_decimal_comma)
    spelling = str.maketrans(dict.fromkeys(".,' \u00a0\u202f") | {mark: ".", "−": "-"})
    values = np.full(len(cells), np.nan)
    for row, cell in filled.items():
        values[row] = float(cell.translate(spelling))
        if math.isinf(values[row]):
            raise HopcutError(f"{where(row)}: {cell!r} is too large a number")
    return values


def decimal_mark(filled: dict[int, str], where: Callable[[int], str], prefers_comma: bool) -> str:
    commas = [row for row, cell in filled.items() if "," in cell]
    if not commas and all(cell.count(".") < 2 for cell in filled.values()):
        points = [row for row, cell in filled.items() if "." in cell]
        if prefers_comma and points and all(_COMMA.fullmatch(filled[row]) for row in points):
            log.warning(
                "%s: the point in %r is read as a decimal point; if it marks thousands, remove it",
                where(points[0]), filled[points[0]],
            )  # fmt: skip
        return "."
    needs_comma = [row for row, cell in filled.items() if not _POINT.fullmatch(cell)]
    needs_point = [row for row, cell in filled.items() if not _COMMA.fullmatch(cell)]
    if needs_comma and not prefers_comma and not any("." in filled[row] for row in commas):
        # In a workbook, 1.234 beside the text 2,5 is a stored number and not a thousand.
        needs_point += [row for row, cell in filled.items() if cell.count(".") == 1]
    if needs_comma and needs_point:
        comma, point = needs_comma[0], needs_point[0]
        raise HopcutError(
            f"{where(comma)}: {filled[comma]!r} and {filled[point]!r} in the same column "
            "disagree on the decimal mark; use one throughout"
        )
    if needs_point:
        return "."
    if needs_comma or prefers_comma:
        return ","
    raise HopcutError(
        f"{where(commas[0])}: the comma in {filled[commas[0]]!r} could mark decimals or "
        "thousands; use a decimal point and no thousands separator"
    )
