"""Writing a result's rows in the format that the file's name asks for."""

import logging
import os
from pathlib import Path

import pandas as pd

from hopcut._chem.molfiles import smiles_molfile
from hopcut._errors import HopcutError
from hopcut._io import sdf
from hopcut._io.delimited import SMI_SUFFIXES
from hopcut._io.files import format_suffix
from hopcut._io.output import as_smi, check_output, write_packed, write_table
from hopcut._io.table import Table
from hopcut._workflow.samples import Samples
from hopcut._workflow.sources import Source

log = logging.getLogger("hopcut")


def checked_path(output: str | os.PathLike[str], data: Source, of_molecules: bool) -> Path:
    path = Path(output).expanduser()
    check_output(path)
    if not of_molecules and format_suffix(path) in sdf.SUFFIXES | SMI_SUFFIXES:
        raise HopcutError(f"{path}: only molecules can be written in this format")
    source = Path(data).expanduser() if isinstance(data, str | os.PathLike) else None
    if source and path.exists() and source.exists() and path.samefile(source):
        raise HopcutError(f"{path} is the input; write the result elsewhere")
    return path


def export(result: pd.DataFrame, samples: Samples, path: Path) -> None:
    """``result`` starts with the columns of the samples' table."""
    table, column, suffix = samples.table, samples.smiles_column, format_suffix(path)
    if column and suffix in SMI_SUFFIXES:
        write_packed(path, as_smi(result, table.names.index(column)).encode())
    elif column and suffix in sdf.SUFFIXES:
        molfiles = table.molfiles or _drawn(table, column)
        fields = result.drop(columns=table.structure_column or [])
        write_packed(path, sdf.as_sdf(fields, molfiles).encode())
    else:
        write_table(result, path)
    log.info("wrote %d rows to %s", len(result), path)


def _drawn(table: Table, column: str) -> list[str]:
    molfiles = [smiles_molfile(smiles) for smiles in table.cells(column)]
    names = [name for title in (sdf.TITLE, "name", "id") for name in table.matches(title)]
    if not names:
        return molfiles
    return list(map(sdf.with_title, molfiles, table.cells_at(table.names.index(names[0]))))
