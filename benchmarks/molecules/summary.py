"""The kept results as Markdown."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.molecules.contenders import CONTENDERS
from benchmarks.molecules.sets import SETS


def summary(results: Path) -> str:
    runs = pd.DataFrame([json.loads(path.read_text()) for path in sorted(results.glob("*.json"))])
    names = [name for name in CONTENDERS if name in set(runs["contender"])]
    lines = [f"| Set | Metric | {' | '.join(names)} |", "|---" * (len(names) + 2) + "|"]
    for name, data_set in SETS.items():
        cells = [_cell(runs[(runs["set"] == name) & (runs["contender"] == c)]) for c in names]
        metric = "RMSE" if data_set.regression else "ROC AUC"
        lines.append(f"| {name} | {metric} | {' | '.join(cells)} |")
    ours = [name for name in ("hopcut", "one network") if name in names and "chemprop" in names]
    return "\n".join([*lines, "", *(_verdict(runs, name) for name in ours)])


def _cell(runs: pd.DataFrame) -> str:
    if runs.empty:
        return "not run"
    spread = f" ± {runs['test'].std():.3f}" if len(runs) > 1 else ""
    return f"{runs['test'].mean():.3f}{spread} ({runs['cpu_seconds'].mean():.0f} s)"


def _verdict(runs: pd.DataFrame, name: str) -> str:
    """Over the sets with three splits."""
    runs = runs[runs["set"].map(lambda each: SETS[each].splits > 1)]
    both = runs[runs["contender"].isin([name, "chemprop"])]
    paired = both.pivot(index=["set", "seed"], columns="contender").dropna(
        subset=[("test", name), ("test", "chemprop")]
    )
    means, seconds = paired["test"].astype(float).groupby("set").mean(), paired["cpu_seconds"].sum()
    means = means[[SETS[each].regression for each in means.index]]
    covered, rows = np.sum(paired["covered"][name].dropna().tolist(), axis=0).T
    return (
        f"- {name}: RMSE {1 - (means[name] / means['chemprop']).mean():.1%} below Chemprop's, in "
        f"{seconds[name] / seconds['chemprop']:.2f} of its CPU time. Intervals cover "
        f"{covered.sum() / rows.sum():.1%} of {rows.sum():,} test rows; from the least similar "
        f"third to the most: {', '.join(f'{share:.1%}' for share in covered / rows)}."
    )
