"""A table that is read a few rows at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from hopcut._io.table import Table


@dataclass(frozen=True)
class Pages:
    rows: int
    of_size: Callable[[int], Iterator[Table]]
    """Gives at least one table, and all with the same columns."""

    @classmethod
    def of(cls, table: Table) -> Self:
        """For a table that is in memory already. It must not be from an SD file."""

        def page(first: int, size: int) -> Table:
            frame = table.frame.iloc[first : first + size]
            return replace(table, frame=frame, name_row=lambda row: table.where(first + row))

        starts = len(table) or 1
        return cls(len(table), lambda size: (page(at, size) for at in range(0, starts, size)))

    def whole(self) -> Table:
        return next(self.of_size(self.rows or 1))

    def map(self, change: Callable[[Table], Table]) -> "Pages":
        return Pages(self.rows, lambda size: map(change, self.of_size(size)))
