"""From whatever a user hands over to graphs, or to a table and its column of SMILES."""

import os
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from hopcut._chem.molfiles import molfile_smiles
from hopcut._chem.smiles import is_molecule
from hopcut._errors import HopcutError, listing
from hopcut._io import workbooks
from hopcut._io.files import format_suffix
from hopcut._io.graph6 import graph6_column
from hopcut._io.graph_files import read_data
from hopcut._io.graph_objects import graph_objects, is_graph
from hopcut._io.graph_set import GraphSet
from hopcut._io.layout import Landmarks
from hopcut._io.pages import Pages
from hopcut._io.rows import SAMPLE_ROWS
from hopcut._io.table import Table, free_name

Source = str | os.PathLike[str] | pd.DataFrame | Iterable[Any]
"""A path, a DataFrame, or one or many SMILES, NetworkX graphs or PyG ``Data``"""


def existing_path(data: Source) -> Path | None:
    # pathlib's own test raises an error for a SMILES that is too long to be a file's name.
    path = Path(data).expanduser() if isinstance(data, str | os.PathLike) else None
    return path if path and os.path.exists(path) else None  # noqa: PTH110


def open_data(
    data: Source, smiles_column: str | None, sheet: str | None = None
) -> Table | GraphSet:
    opened = open_pages(data, smiles_column, sheet)
    return opened.whole() if isinstance(opened, Pages) else opened


def open_pages(data: Source, smiles_column: str | None, sheet: str | None) -> Pages | GraphSet:
    is_path = isinstance(data, str | os.PathLike)
    if sheet is not None and not (is_path and format_suffix(Path(str(data))) in workbooks.SUFFIXES):
        raise HopcutError("--sheet would have no effect: the data is no workbook")
    opened = _open(data, smiles_column, sheet)
    if isinstance(opened, GraphSet):
        if smiles_column is not None:
            raise HopcutError(f"--smiles-column would have no effect: {opened.source} holds graphs")
        return opened
    pages = Pages.of(opened) if isinstance(opened, Table) else opened
    if smiles_column is not None:
        return pages
    first = next(pages.of_size(1))
    if first.molfiles is not None:
        return pages.map(_with_structures)
    return graph6_column(pages.whole()) if first.matches("graph6") else pages


def _with_structures(table: Table) -> Table:
    """The drawn structures count, even where a field holds a SMILES too."""
    smiles, errors = [], {}
    for row, molfile in enumerate(table.molfiles or ()):
        try:
            smiles.append(molfile_smiles(molfile))
        except HopcutError as error:
            smiles.append("")
            errors[row] = str(error)
    name = free_name("smiles", {name.casefold() for name in table.names})
    frame = pd.concat([pd.Series(smiles, name=name, dtype=str), table.frame], axis=1)
    return replace(table, frame=frame, structure_column=name, structure_errors=errors)


def _open(data: Source, smiles_column: str | None, sheet: str | None) -> Table | Pages | GraphSet:
    if isinstance(data, pd.DataFrame):
        return Table(data)
    if isinstance(data, pd.Series) and not any(map(is_graph, data[:1])):
        return Table(data.to_frame("smiles"))
    if isinstance(data, str) and not existing_path(data) and is_molecule(data):
        data = [data]
    if isinstance(data, str | os.PathLike):
        return read_data(Path(data).expanduser(), Landmarks(is_molecule, smiles_column), sheet)
    if isinstance(data, dict) or not isinstance(data, Iterable):
        kind = type(data).__name__
        raise HopcutError(f"data must be a path, a DataFrame, SMILES or graphs, not {kind}")
    items = [data] if is_graph(data) else list(data)
    if any(map(is_graph, items)):
        return graph_objects(items)
    if others := [item for item in items if not pd.api.types.is_scalar(item)]:
        raise HopcutError(f"data must hold SMILES or graphs, not {type(others[0]).__name__}")
    return Table(pd.DataFrame({"smiles": pd.Series(items, dtype=object)}))


def find_smiles_column(table: Table, chosen: str | None, trained_on: str | None = None) -> str:
    """The chosen column, else the model's own, else the one whose name or else content fits."""
    if chosen is not None:
        return table.find(chosen)
    if trained_on is not None and table.matches(trained_on):
        is_ordinary = trained_on.casefold() == "smiles"
        return (is_ordinary and table.structure_column) or table.find(trained_on)
    if table.structure_column is not None:
        return table.structure_column
    named = [name for name in table.names if "smiles" in name.casefold()]
    if len(named) == 1:
        return named[0]
    found = [
        name
        for position, name in enumerate(table.names)
        if (name in named or not named) and _holds_molecules(table.cells_at(position))
    ]
    if len(found) == 1:
        return found[0]
    if found:
        problem = f"several columns of SMILES, {listing(found)}"
    else:
        problem = f"no column of SMILES among {listing(table.names)}"
    raise HopcutError(f"{table.source} has {problem}; name one with --smiles-column")


def _holds_molecules(cells: list[str]) -> bool:
    sample = list(islice(filter(None, cells), SAMPLE_ROWS))
    molecules = [cell for cell in sample if is_molecule(cell)]
    # Flags and grades such as Y/N or A/B/C are valid SMILES by accident.
    return 2 * len(molecules) >= len(sample) and any(len(cell) > 1 for cell in molecules)
