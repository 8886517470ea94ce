"""Writing a result's rows in the format that the file's name asks for."""

import logging
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hopcut._chem.molfiles import smiles_molfile
from hopcut._data.sources import Source, existing_path
from hopcut._errors import HopcutError
from hopcut._io import sdf
from hopcut._io.delimited import SMI_SUFFIXES
from hopcut._io.files import STANDARD_STREAM, format_suffix
from hopcut._io.output import as_smi, check_output, packed_file, write_table, write_text
from hopcut._io.table import Table

log = logging.getLogger("hopcut")


class Page(NamedTuple):
    result: pd.DataFrame
    """Some rows, which start with the columns of ``table``"""
    table: Table
    smiles_column: str | None


def checked_path(
    output: str | os.PathLike[str], data: Source, of_molecules: bool, is_page: bool = False
) -> Path:
    path = Path(output).expanduser()
    if path == STANDARD_STREAM and not is_page:
        return path
    check_output(path, is_page)
    if not of_molecules and format_suffix(path) in sdf.SUFFIXES | SMI_SUFFIXES:
        raise HopcutError(f"{path}: only molecules can be written in this format")
    if (source := existing_path(data)) and path.exists() and path.samefile(source):
        raise HopcutError(f"{path} is the input; write the result elsewhere")
    return path


def export(pages: Iterable[Page], path: Path) -> None:
    if path == STANDARD_STREAM:
        # Bytes, so that a redirected file is UTF-8 with plain line ends on every system.
        write_text((page.result for page in pages), sys.stdout.buffer)
        sys.stdout.flush()
        return
    suffix, rows = format_suffix(path), 0

    def counted() -> Iterator[Page]:
        nonlocal rows
        for page in pages:
            yield page
            rows += len(page.result)

    if suffix in SMI_SUFFIXES | sdf.SUFFIXES:
        with packed_file(path) as file:
            for result, table, column in counted():
                assert column is not None
                if suffix in SMI_SUFFIXES:
                    text = as_smi(result, table.names.index(column), header=not rows)
                else:
                    fields = result.drop(columns=table.structure_column or [])
                    text = sdf.as_sdf(fields, table.molfiles or _drawn(table, column))
                file.write(text.encode())
    else:
        write_table((page.result for page in counted()), path)
    log.info("wrote %d rows to %s", rows, path)


def _drawn(table: Table, column: str) -> list[str]:
    molfiles = [smiles_molfile(smiles) for smiles in table.cells(column)]
    return list(map(sdf.with_title, molfiles, table.titles()))
