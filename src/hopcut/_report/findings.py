"""What a report is drawn from, as plain data."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from hopcut._data.problems import DataProblems
from hopcut._data.samples import Samples
from hopcut._graphs.arrays import Ints
from hopcut._graphs.profiles import Profiles
from hopcut._training.calibration import Calibration
from hopcut._training.forecast import Forecast
from hopcut._training.labels import Labels
from hopcut._training.targets import Target

BASELINE_ROWS = 10_000
"""The baselines learn from a random sample of a larger training part."""


@dataclass(frozen=True)
class Case:
    place: str
    name: str
    smiles: str


@dataclass(frozen=True)
class Rows:
    labels: Labels
    profiles: Profiles | None
    cases: list[Case]

    @classmethod
    def of(
        cls, samples: Samples, labels: Labels, rows: Ints | None = None, named: bool = True
    ) -> Self:
        rows, cases = np.arange(len(samples)) if rows is None else rows, []
        if named:
            column, titles = samples.smiles_column, samples.table.titles()
            smiles = samples.cells(column) if column else [""] * len(samples)
            cases = [Case(samples.where(int(s)), titles[samples.rows[s]], smiles[s]) for s in rows]
        return cls(labels[rows], samples.profiles and samples.profiles.plain()[rows], cases)


@dataclass(frozen=True)
class Trial:
    """One split: what was learned from, what was held out, and the predictions for that."""

    trained: Rows
    held: Rows
    forecast: Forecast


@dataclass(frozen=True)
class Findings:
    source: str
    noun: str
    summary: dict[str, str]
    targets: tuple[Target, ...]
    calibrations: tuple[Calibration, ...]
    part: str
    """``test``, or without a test part ``validation``"""
    trials: list[Trial]
    """One, or one for each fold"""
    history: pd.DataFrame
    problems: DataProblems
