"""The sizes past which a file is refused. docs/limits.md states them."""

import gzip
import io
import zipfile
from pathlib import Path

from hopcut._errors import HopcutError

MAX_LINE = 2**26
MAX_NODES, MAX_NODES_IN_ALL = 10_000_000, 50_000_000
ALWAYS_UNPACKED, MAX_RATIO = 2**28, 200
"""Real tables shrink far less, and those that are streamed may have any size."""
_DEFLATE_RATIO = 1032
"""The most that the format can reach"""


def check_gzip(path: Path, name: str) -> None:
    if path.stat().st_size * _DEFLATE_RATIO > ALWAYS_UNPACKED:
        with path.open("rb") as packed, gzip.open(packed) as file:
            while file.read(2**22):
                _check_ratio(file.tell(), packed.tell(), name)


def check_zip(data: bytes, name: str) -> None:
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_ratio(sum(member.file_size for member in archive.infolist()), len(data), name)


def _check_ratio(unpacked: int, packed: int, name: str) -> None:
    if unpacked > max(ALWAYS_UNPACKED, MAX_RATIO * packed):
        raise HopcutError(
            f"{name} unpacks to over {ALWAYS_UNPACKED // 2**20} MB and {MAX_RATIO} times its size, "
            "which is the limit; if it is real data, give it unpacked"
        )
