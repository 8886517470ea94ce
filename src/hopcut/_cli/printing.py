"""Results on standard output."""

import json
import sys
from collections.abc import Mapping
from statistics import fmean
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

Scores = Mapping[str, Mapping[str, float | None]]


def print_json(results: Any) -> None:
    print(json.dumps(results, indent=1))


def print_records(table: "pd.DataFrame") -> None:
    from hopcut._io.output import as_json_records

    # Bytes, so that a redirected file is UTF-8 with plain line ends on every system.
    sys.stdout.buffer.write(as_json_records(table).encode())
    sys.stdout.flush()


def print_training(metrics: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(metrics)
        return
    for part in ("val", "test"):
        scores = metrics.get(part, {})
        if any(value is not None for each in scores.values() for value in each.values()):
            print_scores(scores, f"{part:<6}", metrics.get("spread", {}).get(part))


def print_scores(scores: Scores, prefix: str = "", spreads: Scores | None = None) -> None:
    width = max(map(len, scores), default=0)
    for target, metrics in scores.items():
        spread = {k: f" ± {v:.2g}" for k, v in (spreads or {}).get(target, {}).items() if v}
        cells = (f"{name} {_number(x)}{spread.get(name, '')}" for name, x in metrics.items())
        print(f"{prefix}{target:<{width}}  {'  '.join(cells)}")
    # Errors are in each target's own units, so only the scores without units are averaged.
    for name in ("r2", "roc_auc", "average_precision"):
        values = [metrics[name] for metrics in scores.values() if name in metrics]
        defined = [value for value in values if value is not None]
        if len(values) > 1 and defined:
            covered = f"{len(defined)} of {len(values)} targets"
            print(f"{prefix}mean {name} {_number(fmean(defined))} over {covered}")


def _number(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.4g}"
