"""From the rows of a text file or a sheet to a table."""

import pandas as pd

from hopcut._errors import HopcutError
from hopcut._io.layout import Landmarks, find_layout
from hopcut._io.table import Table

SAMPLE_ROWS = 50

NumberedRow = tuple[int, list[str]]


def split_header(
    rows: list[NumberedRow], source: str, landmarks: Landmarks
) -> tuple[list[str], list[NumberedRow]]:
    """The columns' names, made up if there are none, and the rows below them."""
    if not rows:
        raise HopcutError(f"{source} is empty")
    layout = find_layout([cells for _, cells in rows[:SAMPLE_ROWS]], landmarks)
    if layout.header is not None:
        return [name.strip() for name in rows[layout.header][1]], rows[layout.header + 1 :]
    header = [f"column_{position + 1}" for position in range(len(rows[0][1]))]
    header[layout.molecule_column] = "smiles"
    return header, rows


def text_table(
    header: list[str], rows: list[NumberedRow], source: str, prefers_decimal_comma: bool = False
) -> Table:
    width = len(header)
    cells = [(row + [""] * width)[:width] for _, row in rows]
    frame = pd.DataFrame(cells, columns=header, dtype=str)
    used = [bool(name) or any(row[at].strip() for row in cells) for at, name in enumerate(header)]
    return Table(frame.loc[:, used], source, [line for line, _ in rows], prefers_decimal_comma)
