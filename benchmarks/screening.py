"""``hopcut predict`` beside ``chemprop predict``, start-up included; and its memory."""

import compileall
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

import pandas as pd
import typer

import hopcut
from benchmarks.molecules.sets import SETS
from benchmarks.processes import cost
from hopcut._chem.smiles import is_molecule

HOPCUT = sys.executable, "-m", "hopcut"
MOLECULES = 20_000
FASTEST = ["--use-cuikmolmaker-featurization"]
"""Chemprop was slower with batches of 16 or 256, and with loader processes."""
app = typer.Typer()


def _train(data_dir: Path, scratch: Path) -> dict[str, Path]:
    """One epoch will do: the cost of predicting does not depend on the weights."""
    SETS["Lipophilicity"].table(data_dir, 0).to_csv(scratch / "train.csv", index=False)
    models = {"one network": ["--ensemble", 1], "default ensemble": []}
    for name, options in models.items():
        cost(*HOPCUT, "train", scratch / "train.csv", "-o", scratch / name, "--epochs", 1, *options)
    return {name: scratch / name for name in models}


@app.command()
def speed(data_dir: Path, rounds: int = 1) -> None:
    # As pip does for an installed package, such as Chemprop.
    compileall.compile_dir(Path(hopcut.__file__).parent, quiet=1)
    chemprop = os.environ.get("CHEMPROP", "chemprop")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        data, out = scratch / "new.csv", scratch / "out.csv"
        smiles = pd.read_csv(data_dir / "molhiv" / "HIV.csv.gz")["smiles"][: MOLECULES + 10]
        smiles[smiles.map(is_molecule)][:MOLECULES].to_csv(data, index=False)
        commands = {
            f"hopcut, {label}": [*HOPCUT, "predict", model, data, "-o", out]
            for label, model in _train(data_dir, scratch).items()
        }
        cost(
            chemprop, "train", "-i", scratch / "train.csv", "-o", scratch / "peer",
            "--target-columns", "exp", "--epochs", 1, "--warmup-epochs", 0,
        )  # fmt: skip
        peer = [chemprop, "predict", "-i", data, "-o", out, "--model-paths", scratch / "peer"]
        commands["Chemprop"] = [*peer, *FASTEST]
        for name in ("one network", "default ensemble"):  # A first run compiles the kernels.
            cost(*HOPCUT, "predict", scratch / name, scratch / "train.csv", "-o", out)
        print("| | One thread, s | Two threads, s |\n|---|---|---|")
        for label, command in commands.items():
            seconds = [
                median(cost(*command, threads=threads).seconds for _ in range(rounds))
                for threads in (1, 2)
            ]
            print(f"| {label} | {seconds[0]:.1f} | {seconds[1]:.1f} |", flush=True)


@app.command()
def memory(data_dir: Path, threads: int = 2) -> None:
    """One network on QM9's molecules, drawn with replacement."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        data, model = scratch / "new.csv", _train(data_dir, scratch)["one network"]
        table = pd.read_csv(data_dir / "qm9" / "qm9.csv.gz", usecols=["mol_id", "smiles"])
        print("| Rows | Peak, MB |\n|---|---|")
        for rows in (9_000, 90_000, 900_000):
            table.sample(rows, replace=True, random_state=0).to_csv(data, index=False)
            command = *HOPCUT, "predict", model, data, "-o", scratch / "out.csv"
            peak = cost(*command, threads=threads, watch_memory=True).megabytes
            print(f"| {rows:,} | {peak:.0f} |", flush=True)


app()
