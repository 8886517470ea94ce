"""From a trial's measurements to its rows."""

from collections.abc import Callable, Sequence
from statistics import fmean, stdev
from typing import Any

from hopcut._reproduce.measurement import Measurement
from hopcut._reproduce.metrics import HIGHER_IS_BETTER
from hopcut._reproduce.recipe import Trial
from hopcut._reproduce.row import Row

BEST_SETTING = "best setting"


def label(trial: Trial) -> str:
    return " ".join(f"{name}={str(value).lower()}" for name, value in trial.own.items())


def not_run(trial: Trial) -> list[Row]:
    known: dict[str, Any] = {
        "table": trial.table,
        "task": trial.task,
        "model": trial.model,
        "label": label(trial),
    }
    figures: dict[str, float | None] = {**trial.published} or {"": None}
    return [
        Row(**known, setting=dict(trial.own), variant=variant, published=value)
        for variant, value in figures.items()
    ]


def rows_of(trial: Trial, points: Sequence[Sequence[Measurement]]) -> list[Row]:
    """``points`` has each setting's seeds. The papers took the best setting on the test part; that
    row gets the published figure, and the one that validation chooses stands beside it.
    """
    rows = []
    for at in range(len(points[0][0].figures)):
        each = [_row(trial, seeds, at) for seeds in points]
        if len(each) == 1 or each[0].selected_on_test:
            rows.append(_best(each, lambda row: row.ours))
            continue
        validated = _best(each, lambda row: row.validation)
        if validated.published is not None and validated.ours is not None:
            change = {"variant": BEST_SETTING, "selected_on_test": True}
            rows.append(_best(each, lambda row: row.ours).model_copy(update=change))
            validated = validated.model_copy(update={"published": None})
        rows.append(validated)
    return rows


def _best(rows: list[Row], value: Callable[[Row], float | None]) -> Row:
    choose = max if rows[0].metric in HIGHER_IS_BETTER else min
    return choose(rows, key=lambda row: value(row) or 0)


def _row(trial: Trial, seeds: Sequence[Measurement], at: int) -> Row:
    first, figures = seeds[0], [seed.figures[at] for seed in seeds]
    figure, values = figures[0], [value for each in figures for value in each.values]
    validations = [each.validation for each in figures if each.validation is not None]
    return not_run(trial)[0].model_copy(
        update=figure.model_dump(include={"metric", "variant", "ceiling", "selected_on_test"})
        | first.model_dump(include={"setting", "parameters", "hardware"})
        | {
            "published": trial.published.get(figure.variant),
            "ours": fmean(values) if values else None,
            "spread": stdev(values) if len(values) > 1 else None,
            "validation": fmean(validations) if validations else None,
            "seeds": len(seeds),
            "folds": len(figure.values),
            "epochs": max(seed.epochs for seed in seeds),
            "cpu_seconds": sum(seed.cpu_seconds for seed in seeds),
            "seconds": sum(seed.seconds for seed in seeds),
        }
    )
