"""``hopcut predict``, ``evaluate`` and ``embed``."""

from pathlib import Path
from typing import Annotated

from typer import Option

import hopcut
from hopcut._cli.options import Data, Device, Json, ModelFolder, Sheet, SmilesColumn, Threads
from hopcut._cli.printing import print_json, print_rows, print_scores

Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .csv, .tsv, .smi, .xlsx, .sdf or .parquet file; else CSV on standard output.",
    ),
]


def predict(
    model: ModelFolder,
    data: Data,
    output: Output = None,
    smiles_column: SmilesColumn = None,
    sheet: Sheet = None,
    threads: Threads = None,
    device: Device = "cpu",
    as_json: Json = False,
) -> None:
    """Predict new molecules or graphs, one output row for each input row."""
    path = _file_to_write(output, model, as_json)
    table = hopcut.load(model, device=device).predict(
        data, smiles_column=smiles_column, sheet=sheet, output=path, threads=threads, progress=True
    )
    if not path:
        print_rows(table, as_json)


def embed(
    model: ModelFolder,
    data: Data,
    output: Output = None,
    smiles_column: SmilesColumn = None,
    sheet: Sheet = None,
    threads: Threads = None,
    device: Device = "cpu",
    as_json: Json = False,
) -> None:
    """Write the vectors that a model has learned, one output row for each input row."""
    path = _file_to_write(output, model, as_json)
    table = hopcut.load(model, device=device).embed(
        data, smiles_column=smiles_column, sheet=sheet, output=path, threads=threads, progress=True
    )
    if not path:
        print_rows(table, as_json)


def _file_to_write(output: Path | None, model: Path, as_json: bool) -> Path | None:
    from hopcut._io.files import STANDARD_STREAM
    from hopcut._workflow.folder import RECORDS

    if output is None or output == STANDARD_STREAM:
        return None
    if as_json:
        raise hopcut.HopcutError("--json prints the rows, so it cannot go with --output")
    if output.resolve() in {(model / name).resolve() for name in RECORDS}:
        raise hopcut.HopcutError(f"{output} is the training run's record; choose another name")
    return output


def evaluate(
    model: ModelFolder,
    data: Data,
    smiles_column: SmilesColumn = None,
    sheet: Sheet = None,
    threads: Threads = None,
    device: Device = "cpu",
    as_json: Json = False,
) -> None:
    """Score a model on data with known labels."""
    scores = hopcut.load(model, device=device).evaluate(
        data, smiles_column=smiles_column, sheet=sheet, threads=threads, progress=True
    )
    if as_json:
        print_json(scores)
    else:
        print_scores(scores)
