"""``hopcut predict``, ``evaluate``, ``embed`` and ``explain``."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import hopcut
from hopcut._cli.options import Data, Device, Json, ModelFolder, Sheet, SmilesColumn, Threads
from hopcut._cli.printing import print_json, print_records, print_scores

Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .csv, .tsv, .smi, .xlsx, .sdf or .parquet file; else CSV on standard output. "
        "For a folder of shards, a folder.",
    ),
]


Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Let this Dask cluster do the work.")
]


def _writing_rows(embed: bool, summary: str) -> Callable[..., None]:
    def command(
        model: ModelFolder,
        data: Data,
        output: Output = None,
        smiles_column: SmilesColumn = None,
        sheet: Sheet = None,
        scheduler: Scheduler = None,
        threads: Threads = None,
        device: Device = "cpu",
        as_json: Json = False,
    ) -> None:
        path = _file_to_write(output, model, as_json)
        if as_json and scheduler:
            raise hopcut.HopcutError("--json holds all rows, so it cannot go with --scheduler")
        loaded = hopcut.load(model, device=device)
        options: dict[str, Any] = {"smiles_column": smiles_column, "sheet": sheet}
        options |= {"threads": threads, "progress": True}
        if as_json:
            print_records((loaded.embed if embed else loaded.predict)(data, **options))
        else:
            loaded.screen(data, path or "-", embed=embed, scheduler=scheduler, **options)

    command.__name__, command.__doc__ = "embed" if embed else "predict", summary
    return command


predict = _writing_rows(False, "Predict molecules or graphs, one output row for each input row.")
embed = _writing_rows(True, "Write a model's learned vectors, one output row for each input row.")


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
        print_records(table)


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
