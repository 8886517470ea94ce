"""Parquet files."""

import io

import numpy as np
import pandas as pd
import pyarrow

from hopcut._errors import HopcutError
from hopcut._io.table import Table

SUFFIXES = {".parquet", ".pq"}


def parse_parquet(data: bytes, source: str) -> Table:
    try:
        # Nullable types, so that whole numbers beside a missing one stay whole.
        frame = pd.read_parquet(io.BytesIO(data), dtype_backend="numpy_nullable")
    except (pyarrow.ArrowException, OSError) as error:
        raise HopcutError(f"{source} cannot be read as Parquet: {error}") from None
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    for at in np.flatnonzero(frame.dtypes == "object").tolist():
        # As text, a long array would be cut short.
        frame.isetitem(at, frame.iloc[:, at].map(_as_list).array)
    return Table(frame, source, name_row=lambda row: f"{source}, row {row + 1}")


def _as_list(cell: object) -> object:
    return cell.tolist() if isinstance(cell, np.ndarray) else cell


def as_parquet(frame: pd.DataFrame) -> bytes:
    if frame.columns.has_duplicates:
        raise HopcutError("Parquet cannot hold two columns of one name; rename one or write CSV")
    try:
        return frame.to_parquet(index=False)
    except pyarrow.ArrowException as error:
        raise HopcutError(f"Parquet cannot hold this table: {error.args[-1]}; write CSV") from None
