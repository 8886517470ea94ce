"""Files as text, and writes that either complete or change nothing."""

import gzip
import os
import sys
import zlib
from collections.abc import Iterable
from pathlib import Path

import charset_normalizer

from hopcut._errors import HopcutError, near_matches

# What spreadsheets save. Among all code pages, a lone "µ" in a header would be a coin toss, and
# without its byte order mark UTF-16 would be found in plain graph6.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
STANDARD_STREAM = Path("-")


def missing_path(what: str, path: Path) -> HopcutError:
    siblings: Iterable[Path] = path.parent.iterdir() if path.parent.is_dir() else ()
    return HopcutError(
        f"no {what} {str(path)!r}{near_matches(path.name, (p.name for p in siblings))}"
    )


def format_suffix(path: Path) -> str:
    """The name's ending in lower case, ``.gz`` aside."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def source_name(path: Path) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


def read_bytes(path: Path) -> bytes:
    """The content of a file, unpacked first if its name ends in ``.gz``."""
    if path == STANDARD_STREAM:
        return sys.stdin.buffer.read()
    if not path.exists():
        raise missing_path("file", path)
    if path.is_dir():
        raise HopcutError(f"{path} is a folder, not a file")
    data = path.read_bytes()
    try:
        return gzip.decompress(data) if path.suffix.lower() == ".gz" else data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise HopcutError(f"{path} is not a complete gzip file: {error}") from None


def read_text(path: Path) -> str:
    text = charset_normalizer.from_bytes(
        read_bytes(path), cp_isolation=ENCODINGS, threshold=1
    ).best()
    if text is None and path == STANDARD_STREAM:
        raise HopcutError("standard input is not text; unpack it, or give the file's name")
    if text is None:
        raise HopcutError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return str(text)


def write_atomically(path: Path, content: bytes | str) -> None:
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():
        # A pipe or a device such as /dev/stdout must be written to, not replaced.
        path.write_bytes(data)
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise HopcutError(f"cannot write {path}: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)
