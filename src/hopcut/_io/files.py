"""Finding and reading files."""

import gzip
import io
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from hopcut._errors import HopcutError, near_matches
from hopcut._io.limits import check_gzip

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


class Rereadable:
    """A file's bytes, unpacked if its name ends in ``.gz``. A pipe's go to a temporary file."""

    def __init__(self, path: Path) -> None:
        self._name = self._path = path
        if path != STANDARD_STREAM and not path.exists():
            raise missing_path("file", path)
        if path != STANDARD_STREAM and path.is_dir():
            raise HopcutError(f"{path} is a folder, not a file")
        if path == STANDARD_STREAM or not path.is_file():
            with ExitStack() as files:
                copy = files.enter_context(tempfile.NamedTemporaryFile(delete=False))
                self._path = Path(copy.name)
                weakref.finalize(self, self._path.unlink, missing_ok=True)
                is_named = path != STANDARD_STREAM
                pipe = files.enter_context(path.open("rb")) if is_named else sys.stdin.buffer
                shutil.copyfileobj(pipe, copy)
        self._is_packed = path.suffix.lower() == ".gz"
        if self._is_packed:
            with self._unpacking():
                check_gzip(self._path, str(path))

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        opener = gzip.open if self._is_packed else io.open
        with self._unpacking(), opener(self._path, "rb") as file:
            yield cast(BinaryIO, file)

    @contextmanager
    def _unpacking(self) -> Iterator[None]:
        try:
            yield
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise HopcutError(f"{self._name} is not a complete gzip file: {error}") from None


def read_bytes(path: Path) -> bytes:
    with Rereadable(path).open() as file:
        return file.read()
