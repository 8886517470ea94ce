"""What a model has to beat: the training mean, and a random forest on Morgan fingerprints."""

import numpy as np
import torch
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from hopcut._graphs.arrays import Floats
from hopcut._graphs.profiles import Profiles
from hopcut._report.findings import BASELINE_ROWS, Trial
from hopcut._training.targets import Target

TREES = 100


def mean_prediction(trial: Trial, at: int, target: Target) -> Floats:
    """The mean, or the classes' frequencies, for each held-out row."""
    values, rows = trial.trained.labels.values[:, at], len(trial.held.labels)
    values = values[~np.isnan(values)]
    if target.task != "multiclass":
        return np.full(rows, values.mean())
    return np.tile(np.bincount(values.astype(int), None, target.outputs) / len(values), (rows, 1))


def forest_prediction(trial: Trial, at: int, target: Target) -> Floats:
    trained, held = trial.trained.profiles, trial.held.profiles
    assert trained is not None and held is not None
    labels = trial.trained.labels[:, at]
    rows = np.random.default_rng(0).permutation(np.flatnonzero(labels.known))[:BASELINE_ROWS]
    if target.task == "regression":
        forest = RandomForestRegressor(TREES, max_features=0.1, random_state=0)
    else:
        forest = RandomForestClassifier(TREES, random_state=0)
    forest.set_params(n_jobs=torch.get_num_threads())
    forest.fit(_features(trained[rows]), labels.values[rows], labels.weights[rows])
    forest.set_params(n_jobs=1)  # Threads would add the trees up in varying order.
    blocks = (_features(held[at : at + 2000]) for at in range(0, held.rows, 2000))
    if target.task == "regression":
        return np.concatenate([*map(forest.predict, blocks)])
    probabilities = np.zeros((held.rows, len(target.classes)))
    probabilities[:, forest.classes_.astype(int)] = np.vstack([*map(forest.predict_proba, blocks)])
    return probabilities[:, 1] if target.task == "binary" else probabilities


def _features(profiles: Profiles) -> Floats:
    bits = np.unpackbits(profiles.fingerprints, axis=1)
    return np.hstack([bits, profiles.conditions], dtype=np.float32)
