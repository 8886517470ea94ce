"""Arrays that are written piece by piece, and read back memory-mapped."""

import json
import math
import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import numpy as np

from hopcut._graphs.arrays import Numbers

Piece = tuple[str, int, Numbers]
"""An array's name, a lane and some rows. An array is its lanes end to end, the lowest first."""
Arrays = dict[str, Numbers]

INDEX = "index.json"
RUNNING_SUM = "starts"
"""An array whose name ends so is stored as the running sum of its pieces."""


def write_arrays(folder: Path, pieces: Iterable[Piece]) -> None:
    index: dict[str, tuple[str, list[int]]] = {}
    with ExitStack() as stack:
        lanes: dict[tuple[str, int], BinaryIO] = {}
        for name, lane, rows in pieces:
            if (name, lane) not in lanes:
                lanes[name, lane] = stack.enter_context((folder / f"{name}.{lane}").open("wb"))
            kind, shape = index.setdefault(name, (rows.dtype.str, [0, *rows.shape[1:]]))
            lanes[name, lane].write(rows.astype(kind, copy=False).tobytes())
            shape[0] += len(rows)
    for name, lane in sorted(lanes):
        part, whole = folder / f"{name}.{lane}", folder / name
        if whole.exists():
            with part.open("rb") as source, whole.open("ab") as target:
                shutil.copyfileobj(source, target)
            part.unlink()
        else:
            part.rename(whole)
    for name, (kind, _) in index.items():
        if name.endswith(RUNNING_SUM):
            _accumulate(np.memmap(folder / name, kind, "r+"))
    for name in index:
        with (folder / name).open("ab") as file:
            os.fsync(file.fileno())  # Or a crash could leave an index over lost data.
    (folder / INDEX).write_text(json.dumps(index))


def read_arrays(folder: Path) -> Arrays:
    """Read-only. Raises ``OSError`` or ``ValueError`` if a file is missing or cut short."""
    return {
        name: np.asarray(np.memmap(folder / name, kind, "r", shape=tuple(shape)))
        if math.prod(shape)
        else np.empty(shape, kind)
        for name, (kind, shape) in json.loads((folder / INDEX).read_bytes()).items()
    }


def _accumulate(lengths: Numbers) -> None:
    total = 0
    for block in np.array_split(lengths, len(lengths) // 2**20 + 1):
        block[:] = block.cumsum() + total
        total = block[-1]
