"""``hopcut predict``, ``evaluate``, ``embed`` and ``explain``."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import hopcut
from hopcut._cli.options import Data, Device, Json, ModelFolder, Sheet, SmilesColumn, Threads
from hopcut._cli.printing import print_json, print_rows, print_scores

if TYPE_CHECKING:
    import pandas as pd

    from hopcut._data.samples import Samples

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
    path, loaded = _file_to_write(output, model, as_json), hopcut.load(model, device=device)
    _stream(loaded, loaded._predictions, data, path, smiles_column, sheet, threads, as_json)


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
    path, loaded = _file_to_write(output, model, as_json), hopcut.load(model, device=device)
    _stream(loaded, loaded._embeddings, data, path, smiles_column, sheet, threads, as_json)


def explain(
    model: ModelFolder,
    data: Data,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE.html", help="The page to write.")
    ] = None,
    target: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="All of the model's if not given. Repeatable."),
    ] = None,
    smiles_column: SmilesColumn = None,
    sheet: Sheet = None,
    threads: Threads = None,
    device: Device = "cpu",
    as_json: Json = False,
) -> None:
    """Draw molecules with what each atom and fragment adds to their predictions."""
    path = _file_to_write(output, model, as_json=False)
    if not path and not as_json:
        raise hopcut.HopcutError("name a page with -o FILE.html, or print the numbers with --json")
    table = hopcut.load(model, device=device).explain(
        data, target or (), smiles_column=smiles_column, sheet=sheet, output=path, threads=threads
    )
    if as_json:
        print_rows([table], as_json)


def _stream(
    model: "hopcut.Model",
    tabulate: "Callable[[Samples], pd.DataFrame]",
    data: Path,
    path: Path | None,
    smiles_column: str | None,
    sheet: str | None,
    threads: int | None,
    as_json: bool,
) -> None:
    """As the model's public methods do, but without keeping the rows."""
    from hopcut._model.export import checked_path, export

    pages = model._pages(tabulate, data, smiles_column, sheet, threads, progress=True)
    if path:
        export(pages, checked_path(path, data, bool(model._description.smiles_column)))
    else:
        print_rows((rows for rows, _ in pages), as_json)


def _file_to_write(output: Path | None, model: Path, as_json: bool) -> Path | None:
    from hopcut._io.files import STANDARD_STREAM
    from hopcut._model.folder import RECORDS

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
