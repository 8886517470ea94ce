"""``hopcut train`` and ``hopcut demo``."""

import logging
import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

import hopcut
from hopcut._cli.options import (
    Assignments,
    Data,
    Device,
    Json,
    Overwrite,
    Sheet,
    SmilesColumn,
    Targets,
    Tasks,
    Threads,
)
from hopcut._cli.printing import print_training

log = logging.getLogger("hopcut")


def train(
    data: Data,
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The folder to write.")],
    target: Targets = None,
    smiles_column: SmilesColumn = None,
    sheet: Sheet = None,
    task: Tasks = None,
    log_target: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="A target to learn on a log scale, as an IC50. Repeatable."),
    ] = None,
    positive_class: Annotated[
        list[str] | None,
        Option(metavar="LABEL", help="Of two classes, the one to give the probability of."),
    ] = None,
    extra_input: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="A number to read beside the structure, as pH. Repeatable."),
    ] = None,
    weight_column: Annotated[
        str | None, Option(metavar="COLUMN", help="How much each row counts.")
    ] = None,
    balance: Annotated[bool, Option("--balance", help="Let all classes count the same.")] = False,
    init: Annotated[
        Path | None, Option(metavar="MODEL", help="A model to fine-tune, for any targets.")
    ] = None,
    model: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="hopcut (the default), kp-gin+, kp-gin, kp-gin-prime, kp-gcn, kp-sage, k-gin+, "
            "k-gin, gin, sagin, sapna or pna.",
        ),
    ] = None,
    assignments: Assignments = None,
    config: Annotated[
        Path | None, Option(metavar="FILE.toml", help="Settings, which other options overrule.")
    ] = None,
    split: Annotated[
        str | None,
        Option(
            metavar="KIND", help="scaffold (molecules' default), random, stratified, date or none."
        ),
    ] = None,
    split_column: Annotated[
        str | None, Option(metavar="COLUMN", help="Your own split: train, val or test in each row.")
    ] = None,
    split_sizes: Annotated[
        tuple[float, float, float] | None,
        Option(metavar="TRAIN VAL TEST", help="The parts' shares; 0.8 0.1 0.1 if not given."),
    ] = None,
    date_column: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Train on the oldest rows and test on the newest."),
    ] = None,
    date_format: Annotated[
        str | None, Option(metavar="PATTERN", help="Such as %d/%m/%Y, if the dates leave it open.")
    ] = None,
    test_file: Annotated[
        Path | None, Option(metavar="DATA", help="Test on this file, and on no part of the other.")
    ] = None,
    test_sheet: Annotated[str | None, Option(metavar="NAME", help="Of the test file.")] = None,
    folds: Annotated[int | None, Option(metavar="N", help="Cross-validate first.")] = None,
    epochs: Annotated[int | None, Option(metavar="N", help="Passes over the data.")] = None,
    batch_size: Annotated[int | None, Option(metavar="N", help="Most graphs per step.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="For the split and the weights.")] = None,
    ensemble: Annotated[
        int | None, Option(metavar="N", help="Networks to average; 1 for a single network alone.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the last finished epoch.")] = False,
    overwrite: Overwrite = False,
    threads: Threads = None,
    device: Device = "cpu",
    as_json: Json = False,
) -> None:
    """Train a model on molecules with measurements, or on graphs with labels."""
    from hopcut._io.text import read_text
    from hopcut._settings.choices import merge_choices, parse_assignment, parse_config
    from hopcut._training import team

    named = {
        "model": model and model.lower(),
        "epochs": epochs,
        "batch_size": batch_size,
        "seed": seed,
        "ensemble": ensemble,
        "balance": "true" if balance else None,
    }
    chosen = merge_choices([*named.items(), *map(parse_assignment, assignments or [])])
    configured = parse_config(read_text(config), config) if config else {}
    with team.joining(device) as own_device:
        if is_follower := team.rank() > 0:
            log.setLevel(logging.ERROR)
        trained = hopcut.train(
            data,
            target or (),
            smiles_column=smiles_column,
            sheet=sheet,
            task=task or (),
            log_targets=log_target or (),
            positive_classes=positive_class or (),
            extra_inputs=extra_input or (),
            weight_column=weight_column,
            settings=configured | chosen,
            init=init,
            split=split,
            split_column=split_column,
            split_sizes=split_sizes,
            date_column=date_column,
            date_format=date_format,
            test_file=test_file,
            test_sheet=test_sheet,
            folds=folds,
            output=output,
            resume=resume,
            overwrite=overwrite,
            threads=threads,
            device=own_device,
        )
    if is_follower:
        return
    print_training(trained.metrics, as_json)
    log.info("the model is in %s; open %s to see how good it is", output, output / "report.html")


def demo(
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder to write.")
    ] = Path("hopcut-demo"),
    overwrite: Overwrite = False,
    threads: Threads = None,
    device: Device = "cpu",
    as_json: Json = False,
) -> None:
    """Train, predict and write a report on a ChEMBL series that comes with RDKit."""
    from hopcut._io.output import write_table
    from hopcut._workflow.demo import ASSAY, TARGET, demo_table

    output = output.expanduser()
    table, path = demo_table(), output / f"{ASSAY}.csv"
    log.info("learning the activity of %d compounds in the assay %s", len(table), ASSAY)
    output.mkdir(parents=True, exist_ok=True)
    write_table([table], path)
    trained = hopcut.train(
        path,
        TARGET,
        output=output,
        resume=not overwrite,
        overwrite=overwrite,
        threads=threads,
        device=device,
    )
    print_training(trained.metrics, as_json)
    log.info("open %s to see how good the model is; to use it:", output / "report.html")
    log.info("  %s", shlex.join(["hopcut", "predict", str(output), str(path)]))
