"""A user's data as graphs beside a table, with a row for each thing that gets a prediction."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from hopcut._chem.molecules import Key, Molecules
from hopcut._data import stored
from hopcut._data.progress import progress_bar
from hopcut._graphs.arrays import Ints
from hopcut._graphs.graphs import Graphs
from hopcut._graphs.profiles import Profiles
from hopcut._io.graph_set import GraphSet
from hopcut._io.table import Table
from hopcut._settings.molecules import MoleculeSettings

log = logging.getLogger("hopcut")


@dataclass(frozen=True)
class Samples:
    """A sample is a graph, or at ``node_level`` a node."""

    table: Table
    graphs: Graphs
    rows: Ints
    """``[samples]`` each sample's row in the table"""
    errors: list[str]
    """For each row of the table, why it has no sample"""
    name_graph: Callable[[int], str]
    """A graph's place in the user's data"""
    smiles_column: str | None = None
    keys: dict[Key, list[str]] = field(default_factory=dict)
    """What each of the key functions asked for gave for each molecule"""
    profiles: Profiles | None = None
    node_level: bool = False
    y_is_class: bool = False

    @classmethod
    def of_molecules(
        cls,
        table: Table,
        column: str,
        settings: MoleculeSettings,
        progress: bool,
        keys: Sequence[Key] = (),
        may_store: bool = False,
    ) -> Self:
        smiles = table.cells(column)
        if may_store and len(smiles) >= stored.FEWEST_GRAPHS:
            found = stored.stored_molecules(smiles, settings, keys, progress)
        else:
            shown = progress_bar(smiles, "reading", "molecule", progress)
            found = Molecules.of(shown, settings, keys)
        known = table.structure_errors if column == table.structure_column else {}
        errors = [error and known.get(row, error) for row, error in enumerate(found.errors)]
        for row, error in enumerate(errors):
            if error:
                log.warning("%s: %s", table.where(row), error)
        rows = np.flatnonzero([not error for error in errors])
        return cls(
            table, found.graphs, rows, errors, lambda graph: table.where(rows[graph]), column,
            found.keys, found.profiles,
        )  # fmt: skip

    @classmethod
    def of_graphs(cls, found: GraphSet, node_level: bool) -> Self:
        graphs, frame = found.graphs, found.per_graph
        graph = graphs.graph_of_node if node_level else np.arange(len(graphs))
        places = pd.DataFrame({"graph": graph})
        if node_level:
            places["node"] = np.arange(len(graph)) - graphs.node_starts[graph]
            repeated = frame.drop(columns=list(found.per_node), errors="ignore").iloc[graph]
            frame = pd.concat([repeated.reset_index(drop=True), found.per_node], axis=1)
        frame = frame.rename(columns={name: f"{name}_2" for name in places})

        def where(row: int) -> str:
            return found.where(graph[row]) + (f", node {places.node[row]}" if node_level else "")

        table = Table(
            pd.concat([places, frame], axis=1),
            found.source,
            None,
            found.prefers_decimal_comma,
            where,
        )
        rows, errors = np.arange(len(table)), [""] * len(table)
        return cls(
            table, graphs, rows, errors, found.where,
            node_level=node_level, y_is_class=found.y_is_class,
        )  # fmt: skip

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def noun(self) -> str:
        return "molecule" if self.smiles_column else "node" if self.node_level else "graph"

    @property
    def graph_of_sample(self) -> Ints:
        return self.graphs.graph_of_node if self.node_level else np.arange(len(self.graphs))

    @property
    def input_columns(self) -> list[str]:
        """The columns that say which sample a row is."""
        if self.smiles_column:
            return [self.smiles_column]
        return ["graph", *(["node"] if self.node_level else []), *self.table.matches("graph6")]

    def cells(self, column: str) -> list[str]:
        """A column's text, for each sample."""
        cells = self.table.cells(column)
        return [cells[row] for row in self.rows]

    def where(self, sample: int) -> str:
        return self.table.where(int(self.rows[sample]))

    def in_column(self, column: str) -> Callable[[int], str]:
        return lambda sample: f"{self.where(sample)}, column {column!r}"

    def without(self, reasons: Mapping[int, str]) -> "Samples":
        """Turn some graphs into errors of their rows."""
        if not reasons:
            return self
        errors, owners = list(self.errors), self.graph_of_sample
        for graph, reason in reasons.items():
            log.warning("%s: %s", self.name_graph(graph), reason)
            for row in self.rows[owners == graph]:
                errors[row] = reason
        kept = np.setdiff1d(np.arange(len(self.graphs)), list(reasons))
        return replace(
            self,
            graphs=self.graphs.take(self.graphs.select(kept)),
            rows=self.rows[np.isin(owners, kept)],
            errors=errors,
            name_graph=lambda graph: self.name_graph(kept[graph]),
            keys={key: [found[graph] for graph in kept] for key, found in self.keys.items()},
            profiles=self.profiles and self.profiles[kept],
        )
