"""The folder in which features are kept between runs, and which of them stay."""

import hashlib
import logging
import math
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import platformdirs

from hopcut._errors import HopcutError
from hopcut._io.array_store import Arrays, Piece, read_arrays, write_arrays

log = logging.getLogger("hopcut")

FOLDER, GIGABYTES = "HOPCUT_CACHE_DIR", "HOPCUT_CACHE_GB"
DEFAULT_GIGABYTES = 20
ABANDONED_SECONDS = 24 * 3600
_ENTRY = "features-" + "[0-9a-f]" * 32


def cache_folder() -> Path:
    return Path(os.environ.get(FOLDER) or platformdirs.user_cache_dir("hopcut")).expanduser()


def cache_limit() -> float:
    """In bytes."""
    with suppress(ValueError):
        if 0 <= (gigabytes := float(os.environ.get(GIGABYTES) or DEFAULT_GIGABYTES)) < math.inf:
            return gigabytes * 1e9
    raise HopcutError(f"{GIGABYTES} must be a number of gigabytes, not {os.environ[GIGABYTES]!r}")


def cache_size() -> int:
    return sum(map(_size, cache_folder().glob(f"{_ENTRY}*")))


def clear_cache() -> None:
    for entry in cache_folder().glob(f"{_ENTRY}*"):
        shutil.rmtree(entry)


def cached(key: Iterable[object], pieces: Callable[[], Iterable[Piece]]) -> Arrays:
    """The arrays that ``pieces`` gives, which is called only if ``key`` has none yet."""
    digest, limit = hashlib.sha256(), cache_limit()
    for part in key:
        digest.update(f"{part!r}\n".encode())
    entry = cache_folder() / f"features-{digest.hexdigest()[:32]}"
    arrays = _stored(entry) or _build(entry, pieces)
    _trim(limit)
    return arrays


def _stored(entry: Path) -> Arrays | None:
    if not entry.is_dir():
        return None
    try:
        arrays = read_arrays(entry)
        entry.touch()
    except (OSError, ValueError):
        shutil.rmtree(entry, ignore_errors=True)
        return None
    log.info("using features from the cache in %s", entry.parent)
    return arrays


def _build(entry: Path, pieces: Callable[[], Iterable[Piece]]) -> Arrays:
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        # Only its owner can open such a folder.
        partial = Path(tempfile.mkdtemp(prefix=f"{entry.name}.", dir=entry.parent))
        try:
            write_arrays(partial, pieces())
            with suppress(OSError):  # Another process was quicker.
                partial.rename(entry)
            return read_arrays(partial if partial.exists() else entry)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    except OSError as error:
        problem = f"cannot keep features in {entry.parent}: {error.strerror}"
        raise HopcutError(f"{problem}; set {FOLDER} to another folder") from None


def _trim(limit: float) -> None:
    """The longest unused go first. A run keeps what it has mapped, even once that is deleted."""
    with suppress(FileNotFoundError):  # Another process is trimming too.
        for partial in cache_folder().glob(f"{_ENTRY}.*"):
            if time.time() - partial.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(partial, ignore_errors=True)
        for entry in sorted(cache_folder().glob(_ENTRY), key=lambda path: -path.stat().st_mtime):
            if (size := _size(entry)) > limit:
                shutil.rmtree(entry, ignore_errors=True)
            else:
                limit -= size


def _size(entry: Path) -> int:
    return sum(file.stat().st_size for file in entry.iterdir())
