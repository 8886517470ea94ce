"""A table's molecules as graphs, and the rows that have none."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from rdkit import Chem

from hopcut._chem.features import element_symbol, molecule_graphs
from hopcut._chem.smiles import parse_smiles
from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Ints
from hopcut._graphs.graphs import Graphs
from hopcut._graphs.vocabulary import Vocabulary
from hopcut._io.table import Table
from hopcut._workflow.progress import progress_bar

log = logging.getLogger("hopcut")

Key = Callable[[Chem.Mol], str]


@dataclass(frozen=True)
class Molecules:
    table: Table
    smiles_column: str
    graphs: Graphs
    rows: Ints
    """``[graphs]`` each graph's row in the table"""
    errors: list[str]
    """For each row of the table, why it has no graph"""
    keys: dict[Key, list[str]]
    """What each of the key functions asked for gave for each graph"""

    @classmethod
    def read(cls, table: Table, column: str, progress: bool, keys: Sequence[Key] = ()) -> Self:
        errors: list[str] = []
        found: dict[Key, list[str]] = {key: [] for key in keys}

        def readable() -> Iterator[Chem.Mol]:
            for smiles in progress_bar(table.cells(column), "reading", "molecule", progress):
                try:
                    molecule = parse_smiles(smiles)
                except HopcutError as error:
                    errors.append(str(error))
                    continue
                errors.append("")
                for key, values in found.items():
                    values.append(key(molecule))
                yield molecule

        graphs = molecule_graphs(readable())
        for row, error in enumerate(errors):
            if error:
                log.warning("%s: %s", table.where(row), error)
        rows = np.flatnonzero([not error for error in errors])
        return cls(table, column, graphs, rows, errors, found)

    def cells(self, column: str) -> list[str]:
        """A column's text, for each graph."""
        cells = self.table.cells(column)
        return [cells[row] for row in self.rows]

    def where(self, graph: int) -> str:
        return self.table.where(int(self.rows[graph]))

    def warn_of_new_elements(self, atoms: Vocabulary) -> None:
        elements = self.graphs.nodes.types[:, 0]
        for element in np.setdiff1d(elements, atoms.columns[0]).tolist():
            nodes = np.flatnonzero(elements == element)
            graphs = np.unique(np.searchsorted(self.graphs.node_starts, nodes, "right") - 1)
            log.warning(
                "%s%s: no training molecule has the element %s, so do not trust the prediction",
                self.where(graphs[0]),
                f" and {len(graphs) - 1} more" if len(graphs) > 1 else "",
                element_symbol(element),
            )
