"""Parquet files."""

import io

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
    return Table(frame, source, name_row=lambda row: f"{source}, row {row + 1}")


def as_parquet(frame: pd.DataFrame) -> bytes:
    if frame.columns.has_duplicates:
        raise HopcutError("Parquet cannot hold two columns of one name; rename one or write CSV")
    return frame.to_parquet(index=False)
