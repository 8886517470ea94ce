"""Rescaling logits so that they give honest probabilities."""

import numpy as np

from hopcut._graphs.arrays import Floats
from hopcut._training.labels import Labels


def log_probabilities(logits: Floats) -> Floats:
    """``[rows, classes]``. One column of logits stands for the second of two classes."""
    if logits.shape[1] == 1:
        logits = np.hstack([np.zeros_like(logits), logits])
    logs: Floats = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
    return logs


def cross_entropy(logits: Floats, labels: Labels) -> float:
    """The weighted sum over rows, all of which have a label."""
    logs = log_probabilities(logits)[np.arange(len(labels)), labels.values.astype(int)]
    return float(-labels.weights @ logs)


def fit_rescaling(logits: Floats, labels: Labels, stiffness: float) -> tuple[float, Floats]:
    """The ``gain`` and ``shift`` ``[columns]`` for which gain · logits + shift fits best.

    A penalty of ``stiffness`` · ((gain - 1)² + |shift|²) / 2 keeps a few rows from overruling it.
    """
    # SciPy takes a while to import, which predicting need not pay.
    from scipy.optimize import minimize

    columns = logits.shape[1]
    start, truth = np.append(1.0, np.zeros(columns)), labels.values.astype(int)

    def cost(x: Floats) -> tuple[float, Floats]:
        scaled, moved = x[0] * logits + x[1:], x - start
        slopes = np.exp(log_probabilities(scaled))
        slopes[np.arange(len(truth)), truth] -= 1
        slopes = slopes[:, -columns:] * labels.weights[:, None]
        gradient = np.append((slopes * logits).sum(), slopes.sum(0)) + stiffness * moved
        return cross_entropy(scaled, labels) + stiffness * float(moved @ moved) / 2, gradient

    # A positive gain keeps the ranking.
    best = minimize(cost, start, jac=True, bounds=[(0.05, 50), *[(None, None)] * columns]).x
    return float(best[0]), best[1:]
