"""SD files as text: each record's data fields, and its molfile as it stands."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import pandas as pd

from hopcut._batches import in_batches
from hopcut._errors import HopcutError
from hopcut._io.pages import Pages
from hopcut._io.table import Table, free_name
from hopcut._io.text import Text

SUFFIXES = {".sdf", ".sd", ".mol"}
TITLE = "title"

_END = re.compile(r"^M  END[ \t]*\r?$", re.MULTILINE)
_COUNTS = re.compile(r"[ \d]{6,}V[23]000\s*")
_FIELD = re.compile(r">[^<]*<(.*)>[^>]*")
_NUMBERED_FIELD = re.compile(r"\b(DT\d+)")
_PLAIN_FIELD = re.compile(r">\s*<.*>[^>]*")


def is_sdf(text: str) -> bool:
    """Whether the first molfile ends outside any quoted cell of a table."""
    end = _END.search(text)
    return end is not None and text.count('"', 0, end.start()) % 2 == 0


def parse_sdf(text: Text) -> Pages:
    """The records are read once beforehand, for their fields' names."""
    names: dict[str, str] = {}
    count, has_titles, titles_differ = 0, False, False
    for _, molfile, fields in _records(text):
        count, title = count + 1, _title(molfile)
        names |= fields
        has_titles |= bool(title)
        titles_differ |= title != fields.get(TITLE, "")
    if not count:
        raise HopcutError(f"{text.source} is empty")

    def pages(size: int) -> Iterator[Table]:
        for batch in in_batches(_records(text), size):
            lines, molfiles, rows = zip(*batch, strict=True)
            frame = pd.DataFrame(list(rows), range(len(rows)), [*names], str).fillna("")
            if has_titles and titles_differ:
                frame.insert(0, free_name(TITLE, names), [*map(_title, molfiles)])
            yield Table(frame, text.source, lines, molfiles=molfiles)

    return Pages(count, pages)


def _title(molfile: str) -> str:
    return molfile.partition("\n")[0].strip()


def _records(text: Text) -> Iterator[tuple[int, str, dict[str, str]]]:
    """Each record's first line in the file, its molfile and its fields."""
    numbered = enumerate(text, start=1)
    for is_separator, group in groupby(numbered, lambda item: item[1].startswith("$$$$")):
        numbers, lines = zip(*group, strict=True)
        if is_separator or not any(map(str.strip, lines)):
            continue
        record = [line.rstrip("\r\n") for line in lines]
        ends = [at + 1 for at, content in enumerate(record) if _END.match(content)]
        if len(ends) > 1:
            place = f"{text.source}, line {numbers[0]}"
            raise HopcutError(f"{place}: two molecules have no $$$$ between them")
        fields = (at for at, content in enumerate(record) if _FIELD.fullmatch(content))
        end = ends[0] if ends else next(fields, len(record))
        yield numbers[0], "\n".join(_with_header(record[:end])) + "\n", _fields(record[end:])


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
            named = _FIELD.fullmatch(line) or _NUMBERED_FIELD.search(line)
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
