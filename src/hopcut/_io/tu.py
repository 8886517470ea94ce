"""A data set in the TU format (Morris et al. 2020): a folder of ``NAME_A.txt`` and its siblings."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Numbers
from hopcut._graphs.graphs import Attributes, Graphs
from hopcut._io.directions import ONE_IS_KEPT, copies_differ
from hopcut._io.graph_set import GraphSet, numbered_lines
from hopcut._io.text import read_text

log = logging.getLogger("hopcut")


@dataclass(frozen=True)
class _File:
    path: Path
    rows: Numbers
    lines: Numbers

    def refuse(self, wrong: NDArray[np.bool_] | np.bool_, reason: str) -> None:
        if wrong.any():
            raise HopcutError(f"{self.path}, line {self.lines[wrong.argmax()]}: {reason}")


def find_edge_file(folder: Path) -> Path | None:
    """PyG keeps the files in ``raw``."""
    for place in (folder, folder / "raw"):
        found = sorted([*place.glob("*_A.txt"), *place.glob("*_A.txt.gz")])
        if len({path.name.removesuffix(".gz") for path in found}) > 1:
            raise HopcutError(f"{place} holds several data sets; give one's own _A.txt file")
        if found:
            return found[0]
    return None


def read_tu(edge_file: Path) -> GraphSet:
    stem = edge_file.name.removesuffix(".gz").removesuffix("A.txt")

    def sibling(name: str, kind: type, count: int | None, what: str = "") -> _File | None:
        paths = [edge_file.with_name(f"{stem}{name}.txt{ending}") for ending in ("", ".gz")]
        file = next((_read(path, kind) for path in paths if path.exists()), None)
        if file and count is not None and len(file.rows) != count:
            raise HopcutError(f"{file.path} has {len(file.rows)} lines for {count} {what}s")
        return file

    def attributes(what: str, count: int) -> Attributes:
        types = sibling(f"{what}_labels", np.int32, count, what)
        values = sibling(f"{what}_attributes", np.float32, count, what)
        if values:
            values.refuse(~np.isfinite(values.rows).all(1), "attributes must be finite")
        return Attributes.of(count, *(file.rows if file else None for file in (types, values)))

    edges, indicator = _read(edge_file, np.int32), sibling("graph_indicator", np.int32, None)
    if indicator is None or not len(indicator.rows):
        raise HopcutError(f"{edge_file.parent} lacks {stem}graph_indicator.txt, or it is empty")
    graph = indicator.rows[:, 0] - 1
    indicator.refuse(
        ~np.isin(np.diff(graph, prepend=-1), [0, 1]) | (graph < 0), "graphs must count up from 1"
    )
    edges.refuse(np.full(len(edges.rows), edges.rows.shape[1] != 2), "an edge has two ends")
    ends = edges.rows.reshape(-1, 2) - 1
    edges.refuse(((ends < 0) | (ends >= len(graph))).any(1), f"nodes go from 1 to {len(graph)}")
    edges.refuse(graph[ends[:, 0]] != graph[ends[:, 1]], "this edge joins two graphs")

    edge_attributes = attributes("edge", len(ends))
    if copies_differ(ends, edge_attributes):
        log.warning("%s: %s", edge_file.parent, ONE_IS_KEPT)

    counts = np.bincount(graph)
    classes = sibling("graph_labels", np.float64, len(counts), "graph")
    labels = classes or sibling("graph_attributes", np.float64, len(counts), "graph")
    per_graph = pd.DataFrame(labels.rows if labels else None, range(len(counts))).convert_dtypes()
    names = [f"y_{at}" if per_graph.shape[1] > 1 else "y" for at in per_graph]
    return GraphSet(
        Graphs.from_edges(counts, ends, attributes("node", len(graph)), edge_attributes),
        per_graph.set_axis(names, axis=1),
        pd.DataFrame(index=range(len(graph))),
        str(edge_file.parent),
        y_is_class=classes is not None and not (classes.rows % 1).any(),
    )


def _read(path: Path, kind: type) -> _File:
    numbered = list(numbered_lines(read_text(path).replace(",", " ")))
    lines = np.array([number for number, _ in numbered])
    if not numbered:
        return _File(path, np.empty((0, 0), kind), lines)
    try:
        return _File(path, np.loadtxt([line for _, line in numbered], kind, None, ndmin=2), lines)
    except ValueError:
        pass
    # NumPy says only in prose where it failed, so the line is looked for again.
    width = len(numbered[0][1].split())
    number = next((n for n, line in numbered if not _fits(line.split(), kind, width)), "?")
    what = "whole number" if kind is np.int32 else "number"
    raise HopcutError(f"{path}, line {number}: each line must have {width} {what}(s)")


def _fits(cells: list[str], kind: type, width: int) -> bool:
    try:
        return len([kind(cell) for cell in cells]) == width
    except (ValueError, OverflowError):
        return False
