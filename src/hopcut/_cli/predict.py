"""``hopcut predict`` and ``hopcut evaluate``."""

import logging
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

import hopcut
from hopcut._cli.options import Data, Device, Json, ModelFolder, SmilesColumn, Threads
from hopcut._cli.printing import print_json, print_scores

log = logging.getLogger("hopcut")


def predict(
    model: ModelFolder,
    data: Data,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="A .csv or .tsv file; else standard output."),
    ] = None,
    smiles_column: SmilesColumn = None,
    threads: Threads = None,
    device: Device = "cpu",
    as_json: Json = False,
) -> None:
    """Predict new molecules or graphs, one output row for each input row."""
    from hopcut._io.output import as_json_records, as_text, check_output, write_table
    from hopcut._workflow.folder import RECORDS

    if output and as_json:
        raise hopcut.HopcutError("--json prints the predictions, so it cannot go with --output")
    if output:
        check_output(output)
        if output.exists() and data.exists() and output.samefile(data):
            raise hopcut.HopcutError(f"{output} is the input; write the predictions elsewhere")
        if output.resolve() in {(model / name).resolve() for name in RECORDS}:
            raise hopcut.HopcutError(f"{output} is the training run's record; choose another name")
    table = hopcut.load(model, device=device).predict(
        data, smiles_column=smiles_column, threads=threads, progress=True
    )
    if output:
        write_table(table, output)
        log.info("wrote %d rows to %s", len(table), output)
    else:
        # Bytes, so that a redirected file is UTF-8 with plain line ends on every system.
        sys.stdout.buffer.write((as_json_records(table) if as_json else as_text(table)).encode())
        sys.stdout.flush()


def evaluate(
    model: ModelFolder,
    data: Data,
    smiles_column: SmilesColumn = None,
    threads: Threads = None,
    device: Device = "cpu",
    as_json: Json = False,
) -> None:
    """Score a model on data with known labels."""
    scores = hopcut.load(model, device=device).evaluate(
        data, smiles_column=smiles_column, threads=threads, progress=True
    )
    if as_json:
        print_json(scores)
    else:
        print_scores(scores)
