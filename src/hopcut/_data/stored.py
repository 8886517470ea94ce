"""The features of a large training set: made block by block, and kept on disk."""

import hashlib
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields
from functools import cache
from pathlib import Path

import numpy as np

from hopcut._batches import in_batches
from hopcut._chem.features import RDKIT_VERSION
from hopcut._chem.molecules import Key, Molecules
from hopcut._data.progress import progress_bar
from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Numbers
from hopcut._graphs.distinct import DistinctRows
from hopcut._graphs.graphs import Attributes, Graphs
from hopcut._graphs.profiles import Profiles
from hopcut._io.array_store import Arrays, Piece
from hopcut._io.cache import cached
from hopcut._settings.molecules import MoleculeSettings
from hopcut._structure.hops import Hops
from hopcut._structure.structured import StructuredGraphs

FEWEST_GRAPHS = 10_000
"""Smaller sets fit in memory and take seconds, so they leave nothing on disk."""
BLOCK_GRAPHS = 2000
_ZERO = np.zeros(1, np.int64)


def stored_molecules(
    smiles: Sequence[str], settings: MoleculeSettings, keys: Sequence[Key], progress: bool
) -> Molecules:
    def pieces() -> Iterator[Piece]:
        nodes, cells = 0, progress_bar(smiles, "reading", "molecule", progress)
        for number, batch in enumerate(in_batches(cells, BLOCK_GRAPHS)):
            found = Molecules.of(batch, settings, keys)
            yield from _graph_pieces(found.graphs, nodes, not number)
            yield from ((f.name, 0, getattr(found.profiles, f.name)) for f in fields(Profiles))
            for at, texts in enumerate([found.errors, *found.keys.values()]):
                lines = "".join(json.dumps(text) + "\n" for text in texts)
                yield f"texts{at}", 0, np.frombuffer(lines.encode(), np.uint8)
            nodes += found.graphs.node_count

    names = [key.__name__ for key in keys]
    arrays = cached([_code(), RDKIT_VERSION, settings, names, *smiles], pieces)
    errors, *found = (
        [sys.intern(json.loads(line)) for line in arrays[f"texts{at}"].tobytes().splitlines()]
        for at in range(1 + len(keys))
    )
    profiles = Profiles(*(arrays[field.name] for field in fields(Profiles)))
    return Molecules(_graphs(arrays), profiles, errors, dict(zip(keys, found, strict=True)))


def stored_structure(
    graphs: Graphs, structure: Callable[[Graphs], StructuredGraphs], key: Iterable[object]
) -> StructuredGraphs:
    """``structure(graphs)``. ``key`` is all else that its result depends on."""

    def pieces() -> Iterator[Piece]:
        nodes = rows = 0
        for number, block in enumerate(graphs.blocks(np.arange(len(graphs)), BLOCK_GRAPHS)):
            found = structure(block)
            yield from _graph_pieces(found.graphs, nodes, not number)
            yield from _hop_pieces(found, nodes, rows, not number)
            yield from ((f"encoding_{name}", 0, x) for name, x in found.encodings.items())
            nodes += block.node_count
            rows += len(found.peripheral.rows) if found.peripheral else 0

    arrays = cached([_code(), graphs.digest(), *key], pieces)
    starts = arrays["hop_starts"].reshape(-1, graphs.node_count + 1)
    peripheral = None
    if "peripheral_rows" in arrays:
        index = arrays["peripheral_index"].reshape(len(starts), -1)
        peripheral = DistinctRows(arrays["peripheral_rows"], index)
    return StructuredGraphs(
        _graphs(arrays),
        Hops(starts, arrays["sources"], arrays["paths"]),
        peripheral,
        {n.removeprefix("encoding_"): x for n, x in arrays.items() if n.startswith("encoding_")},
        arrays.get("marks"),
    )


def _lengths(starts: Numbers, is_first: bool) -> Numbers:
    return np.concatenate([_ZERO[:is_first], np.diff(starts)])


def _graph_pieces(graphs: Graphs, nodes_before: int, is_first: bool) -> Iterator[Piece]:
    if nodes_before + graphs.node_count >= 2**31:
        raise HopcutError("a training set can have at most 2,147,483,647 nodes")
    yield "node_starts", 0, _lengths(graphs.node_starts, is_first)
    yield "edge_starts", 0, _lengths(graphs.edge_starts, is_first)
    yield "neighbours", 0, graphs.neighbours + nodes_before
    for name, attributes in (("node", graphs.nodes), ("edge", graphs.edges)):
        yield f"{name}_types", 0, attributes.types
        yield f"{name}_values", 0, attributes.values


def _graphs(arrays: Arrays) -> Graphs:
    nodes, edges = (
        Attributes(arrays[f"{x}_types"], arrays[f"{x}_values"]) for x in ("node", "edge")
    )
    return Graphs(arrays["node_starts"], arrays["edge_starts"], arrays["neighbours"], nodes, edges)


def _hop_pieces(
    found: StructuredGraphs, nodes_before: int, rows_before: int, is_first: bool
) -> Iterator[Piece]:
    """A lane for each hop."""
    if found.peripheral:
        yield "peripheral_rows", 0, found.peripheral.rows
    for hop, starts in enumerate(found.hops.starts):
        entries = slice(starts[0], starts[-1])
        yield "hop_starts", hop, _lengths(starts, is_first)
        yield "sources", hop, found.hops.sources[entries] + nodes_before
        yield "paths", hop, found.hops.paths[entries]
        if found.marks is not None:
            yield "marks", hop, found.marks[entries]
        if found.peripheral:
            yield "peripheral_index", hop, found.peripheral.index[hop] + rows_before


@cache
def _code() -> str:
    """Of the source that makes features, so that no change to it can meet stale ones."""
    package, digest = Path(__file__).parents[1], hashlib.sha256(Path(__file__).read_bytes())
    for part in ("_chem", "_graphs", "_structure"):
        for path in sorted((package / part).glob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()
