"""Where a run looks for data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from hopcut._data.sources import open_data
from hopcut._errors import HopcutError, listing
from hopcut._graphs.arrays import Floats, Ints
from hopcut._io.cache import cache_folder
from hopcut._io.graph_set import GraphSet
from hopcut._io.table import Table
from hopcut._io.text import read_text
from hopcut._reproduce.data.dataset import Dataset
from hopcut._training.splits import PARTS


@dataclass(frozen=True)
class Sources:
    folder: Path | None
    """With one, nothing is downloaded."""

    @property
    def downloads(self) -> Path:
        return cache_folder() / "downloads"

    def path(self, name: str) -> Path:
        """A file in the folder, which may also be gzipped, or have been unpacked."""
        if self.folder is None:
            raise HopcutError(f"this recipe needs {name}; give its folder with --data-dir")
        plain = name.removesuffix(".gz")
        for path in (self.folder / plain, self.folder / f"{plain}.gz"):
            if path.exists():
                return path
        raise HopcutError(f"{self.folder} has no {name}; docs/reproduce.md gives the layout")

    def graphs(self, name: str) -> GraphSet:
        found = open_data(self.path(name), None)
        if not isinstance(found, GraphSet):
            raise HopcutError(f"{self.path(name)} holds no graphs")
        return found

    def pairs(self, name: str, fewest: int = 1) -> GraphSet:
        found = self.graphs(name)
        if len(found.graphs) % 2 or len(found.graphs) < 2 * fewest:
            raise HopcutError(f"{self.path(name)} must hold whole pairs, at least {fewest}")
        return found

    def molecules(self, name: str) -> Table:
        found = open_data(self.path(name), "smiles")
        assert isinstance(found, Table)
        return found

    def positions(self, name: str, count: int) -> Ints:
        """A file of row numbers below ``count``."""
        words = read_text(self.path(name)).split()
        if not words or not all(word.isdecimal() and int(word) < count for word in words):
            raise HopcutError(f"{self.path(name)} must hold whole numbers below {count}")
        return np.array(list(map(int, words)), int)


def numbers(
    frame: pd.DataFrame, names: Sequence[str], source: str, with_gaps: bool = False
) -> Floats:
    """``[rows, names]``, with NaN for empty cells."""
    if missing := [name for name in names if name not in frame]:
        raise HopcutError(f"{source} lacks {listing(missing)}")
    try:
        values = frame[list(names)].replace("", None).astype(float).to_numpy()
    except ValueError as error:
        raise HopcutError(f"{source}: {error}") from None
    if not with_gaps and np.isnan(values).any():
        raise HopcutError(f"{source}: row {np.isnan(values).any(1).argmax() + 1} lacks a label")
    return values


def parts_of(found: GraphSet) -> Ints:
    """From the column ``split``."""
    parts = pd.Index(PARTS).get_indexer(pd.Index(found.per_graph.get("split", pd.Series())))
    if set(parts) != set(range(len(PARTS))):
        raise HopcutError(f"{found.source} must be split into {listing(PARTS)}")
    return parts


Loader = Callable[[Sources], Dataset]
