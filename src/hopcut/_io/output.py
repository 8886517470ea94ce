"""Writing tables."""

import gzip
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

import pandas as pd

from hopcut._errors import HopcutError
from hopcut._io import parquet, sdf, workbooks
from hopcut._io.atomic import atomic_file, check_writable
from hopcut._io.delimited import SMI_SUFFIXES
from hopcut._io.files import format_suffix, missing_path

log = logging.getLogger("hopcut")

_KNOWN = {"", ".csv", ".tsv", ".txt", ".xlsx"} | SMI_SUFFIXES | sdf.SUFFIXES | parquet.SUFFIXES
_UNWRITABLE = workbooks.SUFFIXES - {".xlsx"} | {".mol", ".zip", ".json"}


def as_text(frame: pd.DataFrame, separator: str = ",", header: bool = True) -> str:
    return frame.to_csv(index=False, sep=separator, header=header, lineterminator="\n")


def write_text(frames: Iterable[pd.DataFrame], file: BinaryIO, separator: str = ",") -> None:
    for number, frame in enumerate(frames):
        file.write(as_text(frame, separator, header=not number).encode())


def as_json_records(frame: pd.DataFrame) -> str:
    if frame.columns.has_duplicates:
        raise HopcutError("JSON cannot hold two columns of one name; rename one or write CSV")
    try:
        text = frame.to_json(orient="records", indent=1, double_precision=15, date_format="iso")
    except (UnicodeDecodeError, OverflowError):
        raise HopcutError("JSON cannot hold a binary column; write .parquet") from None
    return text + "\n"


def as_smi(frame: pd.DataFrame, smiles_column: int, header: bool) -> str:
    """SMILES first, under a header. The format has no quotes, so a cell's tabs become spaces."""
    rows = [[*frame.columns], *frame.astype(object).where(frame.notna(), "").to_numpy().tolist()]
    if "smiles" not in str(rows[0][smiles_column]).casefold():
        rows[0][smiles_column] = "smiles"
    cells = ([row.pop(smiles_column), *row] for row in rows[not header :])
    return "".join("\t".join(" ".join(str(cell).split()) for cell in row) + "\n" for row in cells)


def check_output(path: Path, is_page: bool = False) -> None:
    """Refuse, before any work is done, a file that could not be written."""
    if path.is_dir():
        raise HopcutError(f"{path} is a folder; name a file to write")
    if not path.parent.is_dir():
        raise missing_path("folder", path.parent)
    check_writable(path)
    if is_page:
        if path.suffix.lower() not in {".html", ".htm"}:
            raise HopcutError(f"{path} will be a web page, so its name must end in .html")
        return
    if (suffix := format_suffix(path)) in _UNWRITABLE:
        raise HopcutError(
            f"{path}: {suffix} files cannot be written; use .csv, .xlsx, .sdf or .parquet"
        )
    if suffix not in _KNOWN:
        log.warning("%s is no format that hopcut knows, so %s will be CSV", suffix, path)


def write_table(frames: Iterable[pd.DataFrame], path: Path) -> None:
    """The frames one below the other, as CSV or as the name's ending asks."""
    suffix = format_suffix(path)
    with packed_file(path) as file:
        if suffix == ".xlsx":
            file.write(workbooks.as_workbook(pd.concat(frames)))
        elif suffix in parquet.SUFFIXES:
            parquet.write_parquet(frames, file)
        else:
            write_text(frames, file, "\t" if suffix == ".tsv" else ",")


@contextmanager
def packed_file(path: Path) -> Iterator[BinaryIO]:
    """With gzip if the name ends in ``.gz``."""
    with atomic_file(path) as file:
        if path.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield file
