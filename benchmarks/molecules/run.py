"""One contender on one split, kept as a file so that it is never run twice."""

import json
import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score, root_mean_squared_error

from benchmarks.molecules.contenders import CONTENDERS
from benchmarks.molecules.sets import SETS, DataSet

RESULTS = Path(__file__).parents[1] / "results" / "molecules"


def run(name: str, seed: int, contender: str, data_dir: Path, results: Path) -> None:
    path = results / (re.sub(r"\W", "-", f"{name} {seed} {contender}".lower()) + ".json")
    if path.exists():
        return
    data_set = SETS[name]
    table = data_set.table(data_dir, seed)
    with tempfile.TemporaryDirectory() as scratch:
        data, folder = Path(scratch, "data.csv"), Path(scratch, "model")
        table.to_csv(data, index=False)
        folder.mkdir()
        predicted, seconds = CONTENDERS[contender](data_set, data, folder)
    result: dict[str, Any] = {"set": name, "seed": seed, "contender": contender}
    result["cpu_seconds"] = round(seconds, 1)
    for part in ("val", "test"):
        rows = table["split"] == part
        result[part] = _score(data_set, table[rows], predicted[rows])
    if f"{data_set.targets[0]}_low" in predicted:
        rows = table["split"] == "test"
        result |= _coverage(data_set.targets[0], table[rows], predicted[rows])
    results.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(result) + "\n")


def _score(data_set: DataSet, table: pd.DataFrame, predicted: pd.DataFrame) -> float:
    """RMSE or ROC-AUC, the mean over the targets."""
    metric = root_mean_squared_error if data_set.regression else roc_auc_score
    scores = [
        metric(labels, predicted[f"{target}_pred"][labels.index])
        for target in data_set.targets
        for labels in [table[target].dropna()]
    ]
    return round(float(np.mean(scores)), 4)


def _coverage(target: str, table: pd.DataFrame, predicted: pd.DataFrame) -> dict[str, Any]:
    """Covered rows and all rows, for each third by rising similarity."""
    low, high = predicted[f"{target}_low"], predicted[f"{target}_high"]
    covered = table[target].between(low, high).to_numpy()
    thirds = np.array_split(covered[np.argsort(predicted["similarity"].to_numpy(), stable=True)], 3)
    return {
        "covered": [[int(third.sum()), len(third)] for third in thirds],
        "interval_width": round(float((high - low).mean()), 3),
    }
