"""Each contender trains in a process of its own, on one thread, and predicts every row."""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.molecules.sets import DataSet
from benchmarks.processes import cost

Outcome = tuple[pd.DataFrame, float]
"""A column ``TARGET_pred`` for each target, and the CPU seconds that training took"""


def cpu_seconds(*command: object) -> float:
    return cost(*command).cpu_seconds


def chemprop(data_set: DataSet, data: Path, folder: Path) -> Outcome:
    program, predicted = os.environ.get("CHEMPROP", "chemprop"), folder / "predicted.csv"
    seconds = cpu_seconds(
        program, "train", "-i", data, "-o", folder, "-s", "smiles", "--splits-column", "split",
        "--target-columns", *data_set.targets,
        "-t", "regression" if data_set.regression else "classification",
    )  # fmt: skip
    model = folder / "model_0" / "best.pt"
    cpu_seconds(program, "predict", "-i", data, "-o", predicted, "--model-paths", model)
    return pd.read_csv(predicted)[list(data_set.targets)].add_suffix("_pred"), seconds


def trees(data_set: DataSet, data: Path, folder: Path) -> Outcome:
    predicted, task = folder / "predicted.csv", [] if data_set.regression else ["--no-regression"]
    program = Path(__file__).with_name("trees.py")
    seconds = cpu_seconds(sys.executable, program, data, predicted, *task)
    return pd.read_csv(predicted), seconds


def hopcut(data_set: DataSet, data: Path, folder: Path, options: tuple[str, ...] = ()) -> Outcome:
    seconds = cpu_seconds(
        sys.executable, "-m", "hopcut", "train", data, "-o", folder, "--split-column", "split",
        *(f"--target={target}" for target in data_set.targets), *options,
    )  # fmt: skip
    return pd.read_csv(folder / "predictions.csv"), seconds


CONTENDERS: dict[str, Callable[[DataSet, Path, Path], Outcome]] = {
    "chemprop": chemprop,
    "trees": trees,
    "hopcut": hopcut,
    "one network": partial(hopcut, options=("--ensemble", "1")),
}
