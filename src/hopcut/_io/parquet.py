"""Parquet files."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.parquet

from hopcut._batches import in_batches
from hopcut._errors import HopcutError
from hopcut._io.files import Rereadable
from hopcut._io.pages import Pages
from hopcut._io.table import Table

SUFFIXES = {".parquet", ".pq"}
PAGES_IN_A_GROUP = 8


def read_parquet(path: Path) -> Pages:
    data = Rereadable(path)

    @contextmanager
    def opened() -> Iterator[Any]:
        try:
            with data.open() as file:
                yield pyarrow.parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        # The last three come from damaged notes for pandas.
        except (pyarrow.ArrowException, OSError, LookupError, TypeError, ValueError) as error:
            raise HopcutError(f"{path} cannot be read as Parquet: {error}") from None

    def pages(size: int) -> Iterator[Table]:
        with opened() as file:
            if size >= file.metadata.num_rows:
                yield _table(file.read(), str(path), 0)
                return
            first = 0
            for batch in file.iter_batches(size):
                yield _table(pyarrow.Table.from_batches([batch]), str(path), first)
                first += len(batch)

    with opened() as file:
        return Pages(file.metadata.num_rows, pages)


def _table(columns: Any, source: str, first: int) -> Table:
    columns.validate(full=True)
    frame = columns.to_pandas(types_mapper=_exact_type)
    for index in (columns.schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict):  # A range, of which only the ends are stored.
            whole = pd.RangeIndex(index["start"], index["stop"], index["step"], name=index["name"])
            frame.index = whole[first : first + len(frame)] if whole.name else frame.index
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    for at in np.flatnonzero(frame.dtypes == "object").tolist():
        # As text, a long array would be cut short.
        frame.isetitem(at, frame.iloc[:, at].map(_as_list).array)
    return Table(frame, source, name_row=lambda row: f"{source}, row {first + row + 1}")


def _exact_type(kind: Any) -> pd.ArrowDtype | None:
    """For the types that a missing cell would change: whole numbers would become floats."""
    checks = pyarrow.types.is_integer, pyarrow.types.is_boolean, pyarrow.types.is_date
    is_fragile = any(check(kind) for check in checks) or pyarrow.types.is_decimal(kind)
    return pd.ArrowDtype(kind) if is_fragile else None


def _as_list(cell: object) -> object:
    return cell.tolist() if isinstance(cell, np.ndarray) else cell


def write_parquet(frames: Iterable[pd.DataFrame], file: IO[bytes]) -> None:
    first = next(rest := iter(frames))
    if first.columns.has_duplicates:
        raise HopcutError("Parquet cannot hold two columns of one name; rename one or write CSV")
    try:
        schema = pyarrow.Table.from_pandas(first, preserve_index=False).schema
        with pyarrow.parquet.ParquetWriter(file, schema) as writer:
            for pages in in_batches(chain([first], rest), PAGES_IN_A_GROUP):
                frame = pd.concat(pages)
                writer.write_table(pyarrow.Table.from_pandas(frame, schema, preserve_index=False))
    except pyarrow.ArrowException as error:
        raise HopcutError(f"Parquet cannot hold this table: {error.args[-1]}; write CSV") from None
