"""SD files as text: each record's data fields, and its molfile as it stands."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import pandas as pd

from hopcut._errors import HopcutError
from hopcut._io.table import Table, free_name

SUFFIXES = {".sdf", ".sd", ".mol"}
TITLE = "title"

_END = re.compile(r"^M  END[ \t]*\r?$", re.MULTILINE)
_COUNTS = re.compile(r"[ \d]{6,}V[23]000\s*")
_FIELD = re.compile(r">[^<]*<(.*)>[^>]*")
_PLAIN_FIELD = re.compile(r">\s*<.*>[^>]*")


def is_sdf(text: str) -> bool:
    """Whether the first molfile ends outside any quoted cell of a table."""
    end = _END.search(text)
    return end is not None and text.count('"', 0, end.start()) % 2 == 0


def parse_sdf(text: str, source: str) -> Table:
    rows, blocks, lines = [], [], []
    for line, record in _records(text):
        ends = [at + 1 for at, content in enumerate(record) if _END.match(content)]
        fields = (at for at, content in enumerate(record) if _FIELD.fullmatch(content))
        end = ends[0] if ends else next(fields, len(record))
        if len(ends) > 1:
            raise HopcutError(f"{source}, line {line}: two molecules have no $$$$ between them")
        block = _with_header(record[:end])
        rows.append(_fields(record[end:]))
        blocks.append("\n".join(block) + "\n")
        lines.append(line)
    if not rows:
        raise HopcutError(f"{source} is empty")
    frame = pd.DataFrame(rows, range(len(rows)), dtype=str).fillna("")
    titles = [block.partition("\n")[0].strip() for block in blocks]
    if any(titles) and titles != list(frame.get(TITLE, [])):
        frame.insert(0, free_name(TITLE, frame), titles)
    return Table(frame, source, lines, molfiles=blocks)


def _records(text: str) -> Iterator[tuple[int, list[str]]]:
    numbered = enumerate(io.StringIO(text, newline=None), start=1)
    for is_separator, group in groupby(numbered, lambda item: item[1].startswith("$$$$")):
        numbers, lines = zip(*group, strict=True)
        if not is_separator and any(map(str.strip, lines)):
            yield numbers[0], [line.rstrip("\n") for line in lines]


def _with_header(lines: list[str]) -> list[str]:
    """Three lines precede the counts. Editors drop the empty ones, or add more after ``$$$$``."""
    counts = next((at for at, line in enumerate(lines) if _COUNTS.fullmatch(line)), 3)
    return [""] * (3 - counts) + lines[max(counts - 3, 0) :]


def _fields(lines: list[str]) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    value: list[str] = []
    for before, line in pairwise(["", *lines]):
        # A value may start with ">" too, so only an empty line makes a doubtful one a header.
        if _PLAIN_FIELD.fullmatch(line) or (line.startswith(">") and not before.strip()):
            named = _FIELD.fullmatch(line)
            value = values.setdefault((named[1] if named else line[1:]).strip(), [])
        elif line.strip():
            value.append(line)
    return {name: "\n".join(value) for name, value in values.items()}


def with_title(molfile: str, title: str) -> str:
    return " ".join(title.split()).replace("$$$$", " $$$$") + molfile[molfile.index("\n") :]


def as_sdf(frame: pd.DataFrame, molfiles: Sequence[str]) -> str:
    """One record for each row. An empty cell gets no field."""
    names = [" ".join(str(name).split()) for name in frame.columns]
    cells = frame.astype(object).where(frame.notna(), "").to_numpy()
    return "".join(
        molfile + "".join(map(_field, names, map(str, row))) + "$$$$\n"
        for molfile, row in zip(molfiles, cells, strict=True)
    )


def _field(name: str, value: str) -> str:
    """An empty line would end the value, so it is dropped; a space disarms the format's marks."""
    lines = [
        f" {line}" if line.startswith(("$$$$", "M  END")) or _PLAIN_FIELD.fullmatch(line) else line
        for line in re.split(r"[\r\n]", value)
        if line.strip()
    ]
    return f">  <{name}>\n" + "\n".join(lines) + "\n\n" if lines else ""
