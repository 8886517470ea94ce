"""Time hopcut beside its baselines, and print the ratios as a Markdown table."""

from functools import partial
from pathlib import Path
from typing import Annotated

import torch
import typer

from benchmarks import contests
from hopcut._data.sources import find_smiles_column, open_data
from hopcut._workflow.demo import demo_table

# Two of the baselines are so slow that a few batches must do.
FEW = 8 * contests.BATCH


def main(
    data: Annotated[Path | None, typer.Argument(help="SMILES; the demo's if not given.")] = None,
    threads: int = 1,
    rounds: Annotated[int, typer.Option(min=1)] = 5,
) -> None:
    torch.set_num_threads(threads)
    torch.manual_seed(0)
    table = open_data(data or demo_table(), None)
    smiles = table.cells(find_smiles_column(table, None))
    few = smiles[:FEW]
    rows = {
        f"`kp-gin+` epoch on {len(few)} molecules | Masked pairs in PyG": partial(
            contests.masked_epoch, few
        ),
        "Hop and peripheral features | RDKit's SMILES parsing": partial(contests.structure, smiles),
        f"SAGNN's encodings of {len(few)} molecules | NetworkX": partial(contests.encodings, few),
        "`hopcut --help` | `import torch`": contests.start_up,
    }
    print(f"{len(smiles):,} molecules, {threads} thread(s), median of {rounds} rounds\n")
    print("| hopcut | Baseline | hopcut, s | Baseline, s | Ratio |\n|---|---|---|---|---|")
    for names, contest in rows.items():
        ours, theirs = contest(rounds).values()
        print(f"| {names} | {ours:.3g} | {theirs:.3g} | {ours / theirs:.3g} |", flush=True)


typer.run(main)
