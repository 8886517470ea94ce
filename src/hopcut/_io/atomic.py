"""Writes that either complete or change nothing."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from hopcut._errors import HopcutError


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of ``path`` once it is complete."""
    if _is_stream(path):
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            _flush(file)
        partial.replace(path)
    except OSError as error:
        if error.filename and Path(error.filename) != partial:
            raise  # Of a file that the caller was reading.
        raise HopcutError(f"cannot write {path}: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes | str) -> None:
    with atomic_file(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def write_together(files: Mapping[Path, bytes]) -> None:
    """None is replaced until all are on the disk, and then each in its turn."""
    with ExitStack() as stack:
        for path, content in reversed(list(files.items())):
            file = stack.enter_context(atomic_file(path))
            file.write(content)
            _flush(file)


def check_writable(path: Path, size: int = 0) -> None:
    """Refuse, before any work is done, a file or folder for which there is no right or no room."""
    if _is_stream(path) and not path.is_dir():
        return
    nearest = next(folder for folder in (path, *path.absolute().parents) if folder.is_dir())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise HopcutError(f"cannot write to {path}: {error.strerror}") from None
    if (free := shutil.disk_usage(nearest).free) <= size:
        need = f", and about {size / 1e6:,.1f} MB are needed" * bool(size)
        raise HopcutError(f"cannot write to {path}: its disk has {free / 1e6:,.1f} MB free{need}")


def _is_stream(path: Path) -> bool:
    """A pipe or a device such as /dev/stdout must be written to, not replaced."""
    return path.exists() and not path.is_file()


def _flush(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
