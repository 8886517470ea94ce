"""Where a table of molecules lies in a file's first rows: under titles, or with no header."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hopcut._io.numbers import is_number

Row = Sequence[str]

# The letters of a SMILES, valid or not. Hardly any column's name is spelt with these alone.
_SMILES_LIKE = re.compile(r"(?=[A-Za-z\[])(Cl|Br|[BCNOPSFIcnos\d()=#/\\.%-]|\[[\w@+-]+\]){3,}")


@dataclass(frozen=True)
class Landmarks:
    """How to recognise the column of molecules, by its cells and by its name."""

    is_molecule: Callable[[str], bool]
    column_name: str | None = None

    def is_name(self, cell: str) -> bool:
        if self.column_name is None:
            return "smiles" in cell.casefold()
        return cell.strip().casefold() == self.column_name.strip().casefold()


@dataclass(frozen=True)
class Layout:
    header: int | None
    """The header's position among the rows"""
    molecule_column: int
    molecules: int
    """How many rows have a molecule there"""


def find_layout(rows: Sequence[Row], landmarks: Landmarks) -> Layout:
    found = [
        (number, column)
        for number, row in enumerate(rows)
        for column, cell in enumerate(row)
        if not is_number(cell.strip()) and landmarks.is_molecule(cell)
    ]
    column, molecules = next(iter(Counter(c for _, c in found).most_common(1)), (0, 0))
    first = next((number for number, c in found if c == column), len(rows))
    while 0 < first < len(rows) and _SMILES_LIKE.fullmatch("".join(rows[first - 1][column:][:1])):
        first -= 1

    def likeness(number: int) -> tuple[int, ...]:
        """A title has few cells, and a row with an unreadable molecule usually has numbers."""
        cells = [cell.strip() for cell in rows[number] if cell.strip()]
        names = [len(cell) for cell in cells if landmarks.is_name(cell)]
        is_narrow = first < len(rows) and len(cells) == 1 < sum(map(bool, rows[first]))
        has_numbers = any(map(is_number, cells))
        return not is_narrow, bool(names), not has_numbers, len(cells), -min(names, default=0)

    # A header may itself hold a valid SMILES, such as the column name "N".
    named = first < len(rows) and any(map(landmarks.is_name, rows[first])) and first == 0
    return Layout(max(range(first + named), key=likeness, default=None), column, molecules)
