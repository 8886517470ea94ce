"""The report's section on one target."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev

import numpy as np

from hopcut._chem.drawing import draw
from hopcut._chem.smiles import parse_smiles
from hopcut._graphs.arrays import Floats
from hopcut._report import plots
from hopcut._report.baselines import forest_prediction, mean_prediction
from hopcut._report.findings import Case, Findings
from hopcut._report.html import number
from hopcut._training.forecast import Forecast
from hopcut._training.metrics import Scores, score, summarise
from hopcut._training.targets import Target

OURS, FOREST, MEAN = "hopcut", "Fingerprint forest", "Training mean"
WORST = 8


@dataclass(frozen=True)
class Coverage:
    rows: str
    count: int
    covered: float
    margin: float


@dataclass(frozen=True)
class Mistake:
    case: Case
    svg: str
    truth: str
    predicted: str
    similarity: float | None


@dataclass
class Section:
    target: Target
    rows: int
    bounds: int
    scores: dict[str, dict[str, tuple[float | None, float | None]]]
    """``{predictor: {metric: (mean, spread over folds)}}``"""
    plots: list["plots.Plot"] = field(default_factory=list)
    coverage: list[Coverage] = field(default_factory=list)
    worst: list[Mistake] = field(default_factory=list)


def section(findings: Findings, at: int, in_full: bool) -> Section:
    """Plots pool the folds, and scores are their mean. Short of full, it has our scores alone."""
    target, trials = findings.targets[at], findings.trials
    truths = [trial.held.labels.measured[:, at] for trial in trials]
    truth = np.concatenate(truths)
    known = np.flatnonzero(~np.isnan(truth))
    predictions = {OURS: [trial.forecast.values[at] for trial in trials]}
    if in_full and trials[0].held.profiles and all(map(len, truths)):
        predictions[FOREST] = [forest_prediction(trial, at, target) for trial in trials]
    predictions[MEAN] = [mean_prediction(trial, at, target) for trial in trials]
    bounds = sum(np.count_nonzero(trial.held.labels.sides[:, at]) for trial in trials)
    scores = {name: _scores(target, each, truths) for name, each in predictions.items()}
    found = Section(target, len(known), int(bounds), scores)
    if not in_full or not len(known):
        return found

    forecast, truth = Forecast.joined([trial.forecast for trial in trials])[known], truth[known]
    predicted = forecast.values[at]
    if target.task == "regression":
        errors, covered = abs(predicted - truth), forecast.covers(at, truth)
        found.plots.append(plots.parity(truth, predicted, covered, ", log10" * target.log))
        found.coverage = _coverage(covered, forecast.margins[:, at], forecast.similarity)
    else:
        rivals = {name: np.concatenate(predictions[name])[known] for name in [*predictions][:-1]}
        found.plots += _class_plots(target, truth, rivals)
        each = np.column_stack([1 - predicted, predicted]) if predicted.ndim == 1 else predicted
        errors = 1 - each[np.arange(len(truth)), truth.astype(int)]
    if forecast.similarity is not None:
        what = "absolute error" if target.task == "regression" else "1 − probability of the truth"
        found.plots.append(plots.error_by_similarity(forecast.similarity, errors, what))
    cases = [case for trial in trials for case in trial.held.cases]
    found.worst = [
        _mistake(target, cases[known[row]], truth[row], forecast[row : row + 1], at)
        for row in np.argsort(-errors, stable=True)[:WORST]
    ]
    return found


def _scores(
    target: Target, predictions: Sequence[Floats], truths: Sequence[Floats]
) -> dict[str, tuple[float | None, float | None]]:
    pairs = zip(predictions, truths, strict=True)
    folds: list[Scores] = [score([target], [values], truth[:, None]) for values, truth in pairs]
    means, spreads = (summarise(folds, statistic)[target.name] for statistic in (fmean, stdev))
    return {metric: (means[metric], spreads[metric]) for metric in means}


def _class_plots(target: Target, truth: Floats, rivals: dict[str, Floats]) -> list[plots.Plot]:
    ours = rivals[OURS]
    if target.task == "multiclass":
        chosen = ours.argmax(1)
        right = (chosen == truth).astype(float)
        return [
            plots.confusion(truth, chosen, target.classes),
            plots.reliability(right, ours.max(1)),
        ]
    curves = [plots.roc, plots.precision_recall] if np.ptp(truth) else []
    return [*(curve(truth, rivals) for curve in curves), plots.reliability(truth, ours)]


def _coverage(covered: Floats, margins: Floats, similarity: Floats | None) -> list[Coverage]:
    rows = np.flatnonzero(~np.isnan(covered))
    groups = {"All": rows}
    if similarity is not None and len(rows) >= 15:
        thirds = np.array_split(rows[np.argsort(similarity[rows], stable=True)], 3)
        for name, third in zip(("Least", "Moderately", "Most"), thirds, strict=True):
            low, high = similarity[third[[0, -1]]]
            groups[f"{name} similar third ({low:.2f} to {high:.2f})"] = third
    return [
        Coverage(name, len(group), float(covered[group].mean()), float(margins[group].mean()))
        for name, group in groups.items()
        if len(group)
    ]


def _mistake(target: Target, case: Case, truth: float, forecast: Forecast, at: int) -> Mistake:
    (predicted,) = forecast.values[at]
    if target.task == "regression":
        measured, said = map(number, target.in_user_units(np.array([truth, predicted])))
    else:
        measured, said = target.classes[int(truth)], target.verdict(predicted)
    svg = draw(parse_smiles(case.smiles), (250, 170)) if case.smiles else ""
    similarity = None if forecast.similarity is None else float(forecast.similarity[0])
    return Mistake(case, svg, measured, said, similarity)
