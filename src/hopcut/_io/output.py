"""Writing tables."""

import gzip
from pathlib import Path

import pandas as pd

from hopcut._errors import HopcutError
from hopcut._io.delimited import OTHER_FORMATS
from hopcut._io.files import missing_path, write_atomically


def as_text(frame: pd.DataFrame, separator: str = ",") -> str:
    return frame.to_csv(index=False, sep=separator, lineterminator="\n")


def as_json_records(frame: pd.DataFrame) -> str:
    if frame.columns.has_duplicates:
        raise HopcutError("JSON cannot hold two columns of one name; rename one or write CSV")
    return frame.to_json(orient="records", indent=1, double_precision=15) + "\n"


def check_output(path: Path) -> None:
    """Refuse, before any work is done, what ``write_table`` could not write."""
    if path.is_dir():
        raise HopcutError(f"{path} is a folder; name a file to write")
    if not path.parent.is_dir():
        raise missing_path("folder", path.parent)
    if path.suffix.lower() in OTHER_FORMATS:
        raise HopcutError(f"{path}: {path.suffix} files cannot be written; use .csv or .tsv")


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """CSV, or what the name's ending asks for: ``.tsv``, and ``.gz`` after either."""
    name = path.name.lower()
    data = as_text(frame, "\t" if name.removesuffix(".gz").endswith(".tsv") else ",").encode()
    write_atomically(path, gzip.compress(data, mtime=0) if name.endswith(".gz") else data)
