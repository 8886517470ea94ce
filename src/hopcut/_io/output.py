"""Writing tables."""

import gzip
import logging
from pathlib import Path

import pandas as pd

from hopcut._errors import HopcutError
from hopcut._io import parquet, sdf, workbooks
from hopcut._io.delimited import SMI_SUFFIXES
from hopcut._io.files import format_suffix, missing_path, write_atomically

log = logging.getLogger("hopcut")

_KNOWN = {"", ".csv", ".tsv", ".txt", ".xlsx"} | SMI_SUFFIXES | sdf.SUFFIXES | parquet.SUFFIXES
_UNWRITABLE = workbooks.SUFFIXES - {".xlsx"} | {".mol", ".zip", ".json"}


def as_text(frame: pd.DataFrame, separator: str = ",") -> str:
    return frame.to_csv(index=False, sep=separator, lineterminator="\n")


def as_json_records(frame: pd.DataFrame) -> str:
    if frame.columns.has_duplicates:
        raise HopcutError("JSON cannot hold two columns of one name; rename one or write CSV")
    try:
        text = frame.to_json(orient="records", indent=1, double_precision=15, date_format="iso")
    except (UnicodeDecodeError, OverflowError):
        raise HopcutError("JSON cannot hold a binary column; write .parquet") from None
    return text + "\n"


def as_smi(frame: pd.DataFrame, smiles_column: int) -> str:
    """SMILES first, under a header. The format has no quotes, so a cell's tabs become spaces."""
    rows = [[*frame.columns], *frame.astype(object).where(frame.notna(), "").to_numpy().tolist()]
    if "smiles" not in str(rows[0][smiles_column]).casefold():
        rows[0][smiles_column] = "smiles"
    cells = ([row.pop(smiles_column), *row] for row in rows)
    return "".join("\t".join(" ".join(str(cell).split()) for cell in row) + "\n" for row in cells)


def check_output(path: Path) -> None:
    """Refuse, before any work is done, a file that could not be written."""
    if path.is_dir():
        raise HopcutError(f"{path} is a folder; name a file to write")
    if not path.parent.is_dir():
        raise missing_path("folder", path.parent)
    if (suffix := format_suffix(path)) in _UNWRITABLE:
        raise HopcutError(
            f"{path}: {suffix} files cannot be written; use .csv, .xlsx, .sdf or .parquet"
        )
    if suffix not in _KNOWN:
        log.warning("%s is no format that hopcut knows, so %s will be CSV", suffix, path)


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """CSV, or what the name's ending asks for."""
    suffix = format_suffix(path)
    if suffix == ".xlsx":
        data = workbooks.as_workbook(frame)
    elif suffix in parquet.SUFFIXES:
        data = parquet.as_parquet(frame)
    else:
        data = as_text(frame, "\t" if suffix == ".tsv" else ",").encode()
    write_packed(path, data)


def write_packed(path: Path, data: bytes) -> None:
    """With gzip if the name ends in ``.gz``."""
    write_atomically(path, gzip.compress(data, mtime=0) if path.suffix.lower() == ".gz" else data)
