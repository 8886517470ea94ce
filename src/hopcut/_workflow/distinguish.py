"""``hopcut.distinguish``, and the survey of a whole data set behind the command."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from hopcut._chem.features import without_ring_perception
from hopcut._data.labels import read_labels
from hopcut._data.roles import Roles
from hopcut._data.samples import Samples
from hopcut._data.sizes import affordable
from hopcut._data.sources import Source, find_smiles_column, open_data
from hopcut._data.tasks import choose_targets, is_node_level
from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Ints
from hopcut._graphs.colours import class_numbers
from hopcut._graphs.vocabulary import Vocabulary
from hopcut._io.table import Table
from hopcut._refine.copies import identities
from hopcut._refine.floor import forced_error
from hopcut._refine.refine import Colouring, colour
from hopcut._settings.choices import merge_choices
from hopcut._settings.methods import method_settings
from hopcut._settings.molecules import MoleculeSettings
from hopcut._settings.network import NetworkSettings


@dataclass(frozen=True)
class Method:
    settings: NetworkSettings
    chosen: frozenset[str]
    layers: int | None
    ring_perception: bool

    @classmethod
    def choose(
        cls,
        name: str,
        choices: Sequence[tuple[str, Any]],
        layers: int | None,
        ring_perception: bool,
    ) -> Self:
        if layers is not None and layers < 0:
            raise HopcutError(f"layers cannot be {layers}")
        chosen = merge_choices(choices)
        return cls(method_settings(name, chosen), frozenset(chosen), layers, ring_perception)

    def colour(self, samples: Samples, threads: int | None) -> Colouring:
        if threads is not None and threads < 1:
            raise HopcutError(f"threads must be at least 1, not {threads}")
        graphs, settings = samples.graphs, affordable(self.settings, samples, self.chosen)
        if self.ring_perception and not samples.smiles_column:
            raise HopcutError("ring perception would have no effect: it is for molecules")
        if samples.smiles_column and not self.ring_perception:
            graphs = without_ring_perception(graphs)
        # Peripheral rows count edges by type, so types must be numbered from 0.
        edges = Vocabulary.of(graphs.edges)
        graphs = replace(
            graphs, edges=replace(edges.encode(graphs.edges), values=graphs.edges.values)
        )
        if "peripheral_slots" not in self.chosen:
            settings = settings.model_copy(update={"peripheral_slots": max(1, edges.first_size)})
        return colour(graphs, settings, self.layers, threads or os.cpu_count() or 1)


def distinguish(
    a: Any,
    b: Any,
    *,
    method: str = "hopcut",
    hops: int | None = None,
    kernel: str | None = None,
    layers: int | None = None,
    settings: Mapping[str, Any] | None = None,
    ring_perception: bool = False,
    threads: int | None = None,
) -> bool:
    """Whether any network of this kind could tell two NetworkX graphs, PyG data or SMILES apart.

    The arguments are the options of ``hopcut distinguish``, with ``settings`` for ``--set``.
    """
    choices = [("hops", hops), ("kernel", kernel), *(settings or {}).items()]
    chosen = Method.choose(method, choices, layers, ring_perception)
    return bool(compare_pairs([a, b], chosen, threads=threads)["distinguished"])


def compare_pairs(
    data: Source,
    method: Method,
    smiles_column: str | None = None,
    sheet: str | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    samples = _read(data, smiles_column, sheet, [], nodes=False)
    for row, error in enumerate(samples.errors):
        if error:
            raise HopcutError(f"{samples.table.where(row)}: its pair cannot be compared: {error}")
    if len(samples.graphs) % 2:
        raise HopcutError(f"{len(samples.graphs)} graphs cannot be paired off")
    first, second = method.colour(samples, threads).graphs.reshape(-1, 2).T
    return {
        "pairs": len(first),
        "distinguished": int((first != second).sum()),
        "not_distinguished": np.flatnonzero(first == second).tolist(),
    }


def survey(
    data: Source,
    method: Method,
    targets: Sequence[str] = (),
    tasks: Sequence[str] = (),
    nodes: bool = False,
    smiles_column: str | None = None,
    sheet: str | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """The classes of the graphs or nodes. docs/distinguish.md describes the result."""
    if tasks and not targets:
        raise HopcutError("--task would have no effect without --target")
    samples = _read(data, smiles_column, sheet, targets, nodes)
    chosen = choose_targets(samples, Roles(targets=targets, tasks=tasks), ()) if targets else []
    labels = list(read_labels(samples, chosen).measured.T) if chosen else []
    colouring = method.colour(samples, threads)
    classes = class_numbers(colouring.nodes if nodes else colouring.graphs)
    result: dict[str, Any] = {"graphs": len(samples.graphs), "classes": len(set(classes.tolist()))}
    if nodes:
        by_graph = [part.tolist() for part in np.split(classes, samples.graphs.node_starts[1:-1])]
        result |= {"nodes": len(classes), "class_of": _by_row(samples, by_graph)}
    else:
        result["class_of"] = _by_row(samples, classes.tolist())
        result["collisions"] = _collisions(samples, colouring, classes)
    if chosen:
        result["forced_error"] = {
            target.name: forced_error(classes, column, target.task == "regression")
            for target, column in zip(chosen, labels, strict=True)
        }
    return result


def _read(
    data: Source, smiles_column: str | None, sheet: str | None, targets: Sequence[str], nodes: bool
) -> Samples:
    opened = open_data(data, smiles_column, sheet)
    if isinstance(opened, Table):
        column = find_smiles_column(opened, smiles_column)
        samples = Samples.of_molecules(opened, column, MoleculeSettings(), False)
        if not len(samples.graphs):
            raise HopcutError(f"{opened.source} has no readable molecule")
    else:
        samples = Samples.of_graphs(opened, bool(targets) and is_node_level(opened, targets))
    if targets and nodes != samples.node_level:
        raise HopcutError("--nodes goes with targets of nodes, and only with those")
    return samples


def _by_row(samples: Samples, by_graph: list[Any]) -> list[Any]:
    """With ``None`` in the place of each unreadable molecule."""
    if samples.node_level:
        return by_graph
    found = dict(zip(samples.rows.tolist(), by_graph, strict=True))
    return [found.get(row) for row in range(len(samples.table))]


def _collisions(
    samples: Samples, colouring: Colouring, classes: Ints
) -> list[list[dict[str, Any]]]:
    """For each class with different graphs in it, the first copy of each."""
    shared = np.flatnonzero(np.bincount(classes)[classes] > 1)
    selection = samples.graphs.select(shared)
    identity = identities(samples.graphs.take(selection), colouring.nodes[selection.nodes])
    members = pd.DataFrame(
        {"group": classes[shared], "identity": identity}, shared
    ).drop_duplicates()
    smiles = samples.cells(samples.smiles_column) if samples.smiles_column else None
    return [
        [
            {"graph": int(samples.rows[graph])} | ({"smiles": smiles[graph]} if smiles else {})
            for graph in group.index
        ]
        for _, group in members.groupby("group")
        if len(group) > 1
    ]
