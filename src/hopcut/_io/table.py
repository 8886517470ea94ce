"""A user's table, whose rows can be named in messages."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

import pandas as pd

from hopcut._errors import HopcutError, unknown_name

_TITLE = re.compile(r"(?i:[\W_](name|id)|^compound)$")


def free_name(name: str, taken: Container[str]) -> str:
    """``name``, or else the first of ``name_2``, ``name_3``, ... that is not taken."""
    names = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(free for free in names if free not in taken)


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    """From a file, every cell is the text that stood there."""
    source: str = "the data"
    lines: Sequence[int] | None = None
    """Each row's line in its file"""
    prefers_decimal_comma: bool = False
    name_row: Callable[[int], str] | None = None
    molfiles: Sequence[str] | None = None
    """From an SD file, each row's structure as it stood there"""
    structure_column: str | None = None
    """The column of SMILES that was made from the molfiles"""
    structure_errors: Mapping[int, str] = field(default_factory=dict)
    """By row, why that column is empty"""
    decimal_marks: Mapping[str, str] = field(default_factory=dict)
    """Of a page, what the whole table has shown of some columns"""
    is_sequel: bool = False
    """Whether other rows of the same table came before these"""

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def names(self) -> list[str]:
        return [str(name) for name in self.frame.columns]

    def where(self, row: int) -> str:
        if self.name_row:
            return self.name_row(row)
        if self.lines is None:
            return f"row {self.frame.index[row]}"
        return f"{self.source}, line {self.lines[row]}"

    def matches(self, name: str) -> list[str]:
        """The columns with this name, or failing that with this name in another letter case."""
        exact = [known for known in self.names if known == name]
        folded = name.strip().casefold()
        return exact or [known for known in self.names if known.strip().casefold() == folded]

    def find(self, name: str) -> str:
        """The table's own spelling of a column's name."""
        found = self.matches(name)
        if not found:
            raise HopcutError(f"{self.source} has {unknown_name('column', name, self.names)}")
        if len(found) > 1:
            raise HopcutError(f"{self.source} has {len(found)} columns named {name!r}; rename one")
        return found[0]

    def titles(self) -> list[str]:
        """What each row is called, or nothing."""
        named = [name for title in ("title", "name", "id") for name in self.matches(title)]
        named += [name for name in self.names if _TITLE.search(name)]
        return self.cells_at(self.names.index(named[0])) if named else [""] * len(self)

    def cells(self, name: str) -> list[str]:
        return self.cells_at(self.names.index(self.find(name)))

    def cells_at(self, position: int) -> list[str]:
        """A column as text without surrounding spaces; a missing value is empty."""
        column = self.frame.iloc[:, position]
        pairs = zip(column.tolist(), column.isna().tolist(), strict=True)
        return ["" if missing else str(cell).strip() for cell, missing in pairs]
