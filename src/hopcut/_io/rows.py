"""From the rows of a text file or a sheet to a table."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import pandas as pd

from hopcut._batches import in_batches
from hopcut._errors import HopcutError
from hopcut._io.layout import Landmarks, find_layout
from hopcut._io.pages import Pages
from hopcut._io.table import Table

SAMPLE_ROWS, BATCH_ROWS = 50, 5000

NumberedRow = tuple[int, list[str]]


def find_header(
    rows: Iterable[NumberedRow], source: str, landmarks: Landmarks
) -> tuple[list[str], int]:
    """The columns' names, made up if there are none, and how many rows precede the data."""
    if not (sample := [cells for _, cells in islice(rows, SAMPLE_ROWS)]):
        raise HopcutError(f"{source} is empty")
    layout = find_layout(sample, landmarks)
    if layout.header is not None:
        return [name.strip() for name in sample[layout.header]], layout.header + 1
    header = [f"column_{position + 1}" for position in range(len(sample[0]))]
    header[layout.molecule_column] = "smiles"
    return header, 0


def text_pages(
    header: list[str],
    rows: Callable[[], Iterable[NumberedRow]],
    source: str,
    prefers_decimal_comma: bool = False,
) -> Pages:
    """The rows are read once beforehand, so that a fault in the last stops all work early."""
    width, count = len(header), 0
    blank = {at for at, name in enumerate(header) if not name}
    for _, cells in rows():
        count += 1
        blank -= {at for at in blank if at < len(cells) and cells[at].strip()}
    used = [at not in blank for at in range(width)]

    def pages(size: int) -> Iterator[Table]:
        rest = iter(rows())
        for _ in range(0, count or 1, size):
            frames, lines = [], []
            # As Python's strings, all cells at once would take several times the table's memory.
            for batch in in_batches(islice(rest, size), BATCH_ROWS):
                cells = [(row + [""] * width)[:width] for _, row in batch]
                frames.append(pd.DataFrame(cells, columns=header, dtype=str).loc[:, used])
                lines += [line for line, _ in batch]
            yield Table(pd.concat(frames, ignore_index=True), source, lines, prefers_decimal_comma)

    return Pages(count, pages)
