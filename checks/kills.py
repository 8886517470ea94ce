"""A training run that is killed at a random moment must resume to an unbroken run's predictions."""

import multiprocessing
import os
import random
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import typer

from hopcut._cli.main import main as hopcut
from hopcut._workflow.train import train
from tests.tables import sample_table

TOLERANCE = 1e-5
OPTIONS = "--target weight --target family --ensemble 2 --folds 2 --epochs 12 --threads 1"
SETTINGS = "--set width=16 --set layers=2 --set dropout=0.1"


def _child(arguments: list[str], log: Path) -> None:
    with log.open("w", buffering=1) as sys.stderr:
        sys.stdout = sys.stderr
        try:
            hopcut(arguments)
        except SystemExit as stop:
            print(stop.code)
            raise


def _run(root: Path, name: str, *more: str, stop: tuple[float, int] | None = None) -> int | None:
    """``stop`` is the signal to send after so many seconds."""
    arguments = ["train", str(root / "data.csv"), "-o", str(root / name), *more]
    arguments += f"{OPTIONS} {SETTINGS}".split()
    context = multiprocessing.get_context("fork")
    child = context.Process(target=_child, args=(arguments, root / f"{name}.log"))
    child.start()
    child.join(stop and stop[0])
    if stop and child.pid and child.is_alive():
        os.kill(child.pid, stop[1])
    child.join()
    return child.exitcode


def differences(count: int, way: int, root: Path) -> Iterator[tuple[str, float]]:
    """For each kill that came in time, where the run went on, and its largest difference."""
    sample_table().to_csv(root / "data.csv", index=False)
    # Once all is imported and compiled, the children spend their time on the run itself.
    warm_up = {"epochs": 1, "threads": 1, "progress": False, "output": root / "warm"}
    train(root / "data.csv", ["weight", "family"], **warm_up)
    start = time.perf_counter()
    if _run(root, "unbroken"):
        raise RuntimeError((root / "unbroken.log").read_text())
    seconds, chance = time.perf_counter() - start, random.Random(0)

    def predictions(name: str) -> pd.DataFrame:
        return pd.read_csv(root / name / "predictions.csv").select_dtypes("number").fillna(0)

    while count:
        name = f"run{chance.getrandbits(32)}"
        status = _run(root, name, stop=(chance.uniform(0.02, 1) * seconds, way))
        if status == 0:
            continue
        if status not in {-signal.SIGKILL, 130} or _run(root, name, "--resume"):
            raise RuntimeError((root / f"{name}.log").read_text())
        lines = (root / f"{name}.log").read_text().splitlines()
        place = next((line for line in lines if "resuming" in line or "already" in line), "anew")
        yield place, float((predictions(name) - predictions("unbroken")).abs().max().max())
        count -= 1


def main(count: int = 20, ctrl_c: bool = False) -> None:
    with tempfile.TemporaryDirectory() as root:
        found = list(differences(count, signal.SIGINT if ctrl_c else signal.SIGKILL, Path(root)))
    for place, difference in found:
        print(f"{difference:g}  {place}")
    raise typer.Exit(int(max(difference for _, difference in found) > TOLERANCE))


if __name__ == "__main__":
    typer.run(main)
