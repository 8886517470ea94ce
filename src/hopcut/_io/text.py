"""Files as lines of text, which can be read again and again without being held in memory."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import charset_normalizer

from hopcut._errors import HopcutError
from hopcut._io.files import STANDARD_STREAM, Rereadable, source_name
from hopcut._io.limits import MAX_LINE

# What spreadsheets save. Among all code pages, a lone "µ" in a header would be a coin toss, and
# without its byte order mark UTF-16 would be found in plain graph6.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
SAMPLE_BYTES = 2**20
HEAD_LINES = 5000


class Text:
    def __init__(self, path: Path) -> None:
        self.source, self._file = source_name(path), Rereadable(path)
        found = charset_normalizer.from_bytes(self._sample(), cp_isolation=ENCODINGS, threshold=1)
        # Nearly any bytes are valid Windows-1252, so it is the last choice.
        best = min(found, key=lambda match: match.encoding == "cp1252", default=None)
        if best is None:
            raise HopcutError(
                "standard input is not text; unpack it, or give the file's name"
                if path == STANDARD_STREAM
                else f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"
            )
        self._encoding = best.encoding.replace("utf_8", "utf_8_sig")
        self.head = "".join(islice(self, HEAD_LINES))

    def __iter__(self) -> Iterator[str]:
        """The lines with their own endings."""
        with self._file.open() as data, io.TextIOWrapper(data, self._encoding, newline="") as lines:
            try:
                for line in iter(partial(lines.readline, MAX_LINE + 1), ""):
                    if len(line) > MAX_LINE:
                        limit = f"over {MAX_LINE:,} characters, which is the limit"
                        raise HopcutError(f"{self.source} has a line of {limit}")
                    yield line
            except UnicodeError:
                raise HopcutError(f"{self.source} mixes encodings; save it as UTF-8") from None

    def _sample(self) -> bytes:
        """The first stretch of whole lines that is more than ASCII."""
        with self._file.open() as data:
            block = data.read(SAMPLE_BYTES) + data.readline(MAX_LINE)
            while block.isascii() and (following := data.read(SAMPLE_BYTES)):
                block = following + data.readline(MAX_LINE)
            # In UTF-16 and UTF-32, zeros complete the last line's ending.
            return block + b"\0" * (-len(block) % 4 if data.read(1) else 0)


def read_text(path: Path) -> str:
    return "".join(Text(path))
