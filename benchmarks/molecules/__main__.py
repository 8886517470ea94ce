"""``python -m benchmarks.molecules DATA_DIR`` runs what is missing and prints the tables."""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.molecules.contenders import CONTENDERS
from benchmarks.molecules.run import RESULTS, run
from benchmarks.molecules.sets import SETS
from benchmarks.molecules.summary import summary


def main(
    data_dir: Path,
    sets: Annotated[list[str] | None, typer.Option("--set", help="Repeatable.")] = None,
    contenders: Annotated[list[str] | None, typer.Option("--contender", help="Repeatable.")] = None,
    results: Annotated[Path, typer.Option(help="A new folder runs everything again.")] = RESULTS,
) -> None:
    for name in sets or SETS:
        for seed in range(SETS[name].splits):
            for contender in contenders or CONTENDERS:
                run(name, seed, contender, data_dir, results)
    print(summary(results))


typer.run(main)
