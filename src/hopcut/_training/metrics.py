"""Scores of predictions against labels. One that is undefined is ``None``."""

from collections.abc import Callable, Sequence
from statistics import StatisticsError

import numpy as np

from hopcut._graphs.arrays import Floats
from hopcut._training.targets import Target

Scores = dict[str, dict[str, float | None]]
"""``{target: {metric: value}}``"""


def score(targets: Sequence[Target], predictions: Sequence[Floats], labels: Floats) -> Scores:
    scores = {}
    for target, predicted, truth in zip(targets, predictions, labels.T, strict=True):
        known = ~np.isnan(truth)
        measure = _regression if target.task == "regression" else _classification
        scores[target.name] = measure(predicted[known], truth[known])
    return scores


def summarise(folds: Sequence[Scores], statistic: Callable[[list[float]], float]) -> Scores:
    """A statistic of each metric, over the folds in which it is defined."""

    def over_folds(target: str, metric: str) -> float | None:
        try:
            return statistic([x for fold in folds if (x := fold[target][metric]) is not None])
        except StatisticsError:
            return None

    return {
        target: {metric: over_folds(target, metric) for metric in metrics}
        for target, metrics in folds[0].items()
    }


def _regression(predicted: Floats, truth: Floats) -> dict[str, float | None]:
    if not len(truth):
        return dict.fromkeys(["rmse", "mae", "r2"])
    squared = np.mean((predicted - truth) ** 2)
    return {
        "rmse": float(np.sqrt(squared)),
        "mae": float(np.mean(np.abs(predicted - truth))),
        "r2": float(1 - squared / truth.var()) if np.ptp(truth) else None,
    }


def _classification(predicted: Floats, truth: Floats) -> dict[str, float | None]:
    """With several classes, rankings are one against the rest, averaged over those present."""
    # scikit-learn takes a second to import, which predicting need not pay.
    from sklearn.metrics import average_precision_score, roc_auc_score

    if predicted.ndim == 1:
        chosen, contests = predicted > 0.5, [(truth == 1, predicted)]
    else:
        chosen = predicted.argmax(1)
        contests = [(truth == label, column) for label, column in enumerate(predicted.T)]
    contests = [(hits, scores) for hits, scores in contests if hits.any() and not hits.all()]
    rankings = {"roc_auc": roc_auc_score, "average_precision": average_precision_score}
    return {
        name: float(np.mean([metric(*contest) for contest in contests])) if contests else None
        for name, metric in rankings.items()
    } | {"accuracy": float(np.mean(chosen == truth)) if len(truth) else None}
