"""From a trial's measurements to its rows."""

from collections.abc import Callable, Sequence
from statistics import fmean, stdev
from typing import Any

from hopcut._reproduce.measurement import Measurement
from hopcut._reproduce.metrics import HIGHER_IS_BETTER
from hopcut._reproduce.recipe import Trial
from hopcut._reproduce.request import Request
from hopcut._reproduce.row import Row

BEST_SETTING = "best setting"


def not_run(request: Request, trial: Trial) -> list[Row]:
    setting = request.runs(trial)[0][0].shown
    figures: dict[str, float | None] = {**trial.published} or {"": None}
    return [
        _blank(request, trial, setting).model_copy(update={"variant": variant, "published": value})
        for variant, value in figures.items()
    ]


def _blank(request: Request, trial: Trial, setting: dict[str, Any]) -> Row:
    label = request.label(trial, setting)
    return Row(table=trial.table, task=trial.task, model=trial.model, label=label, setting=setting)


def rows_of(request: Request, trial: Trial, points: Sequence[Sequence[Measurement]]) -> list[Row]:
    """``points`` has each setting's seeds. The papers took the best setting on the test part; that
    row gets the published figure, and the one that validation chooses stands beside it.
    """
    rows = []
    for at in range(len(points[0][0].figures)):
        each = [_row(request, trial, seeds, at) for seeds in points]
        if len(each) == 1 or each[0].selected_on_test:
            rows.append(_best(each, lambda row: row.ours))
            continue
        validated = _best(each, lambda row: row.validation)
        if validated.published is not None and validated.ours is not None:
            change = {"variant": BEST_SETTING, "selected_on_test": True}
            rows.append(_best(each, lambda row: row.ours).model_copy(update=change))
            validated = validated.model_copy(update={"published": None})
        rows.append(validated)
    cost = {
        name: sum(getattr(seed, name) for seeds in points for seed in seeds)
        for name in ("cpu_seconds", "seconds")
    }
    return [row.model_copy(update=cost) for row in rows]


def _best(rows: list[Row], value: Callable[[Row], float | None]) -> Row:
    choose = max if rows[0].metric in HIGHER_IS_BETTER else min
    return choose(rows, key=lambda row: value(row) or 0)


def _row(request: Request, trial: Trial, seeds: Sequence[Measurement], at: int) -> Row:
    first, figures = seeds[0], [seed.figures[at] for seed in seeds]
    figure, values = figures[0], [value for each in figures for value in each.values]
    validations = [each.validation for each in figures if each.validation is not None]
    return _blank(request, trial, first.setting).model_copy(
        update=figure.model_dump(include={"metric", "variant", "ceiling", "selected_on_test"})
        | first.model_dump(include={"parameters", "hardware"})
        | {
            "published": trial.published.get(figure.variant),
            "ours": fmean(values) if values else None,
            "spread": stdev(values) if len(values) > 1 else None,
            "validation": fmean(validations) if validations else None,
            "seeds": len(seeds),
            "folds": len(figure.values),
            "epochs": max(seed.epochs for seed in seeds),
        }
    )
