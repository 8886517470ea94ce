"""The TU sets: the papers' two rules for choosing the epoch on test data, and an honest one."""

from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any, ClassVar

import numpy as np

from hopcut._reproduce.bench import Bench
from hopcut._reproduce.data.dataset import Split
from hopcut._reproduce.measurement import Figure

HONEST, BEST_MEAN, EACH_BEST = "epoch by validation", "best mean epoch", "each fold's best epoch"


@dataclass(frozen=True)
class TenFolds:
    again_without_validation: bool
    """Or the papers' rules read the honest run, which has a tenth fewer training graphs"""

    validates: ClassVar[bool] = True

    def __call__(self, bench: Bench) -> list[Figure]:
        def run(name: str, splits: list[Split]) -> list[dict[str, Any]]:
            return [
                bench.journal.step(f"{name} {fold}", partial(_fold, bench, split, fold))
                for fold, split in enumerate(splits)
            ]

        folds = run("fold", list(bench.dataset.splits))
        figure = partial(Figure, metric="accuracy")
        honest = figure(
            variant=HONEST,
            values=[value for fold in folds for value in fold["test"]],
            validation=fmean(fold["val"][0] for fold in folds),
        )
        if not bench.scores_test:
            return [honest]
        if self.again_without_validation:
            whole = [Split(np.r_[a, b], b[:0], test) for a, b, test in bench.dataset.splits]
            folds = run("whole fold", whole)
        curves = np.array(list(zip(*(fold["curve"] for fold in folds), strict=False)))
        rules = {BEST_MEAN: curves[curves.mean(1).argmax()], EACH_BEST: curves.max(0)}
        return [
            honest,
            *(
                figure(variant=k, values=v.tolist(), selected_on_test=True)
                for k, v in rules.items()
            ),
        ]


def _fold(bench: Bench, split: Split, fold: int) -> dict[str, list[float]]:
    targets = list(bench.dataset.targets)
    trainer = bench.trainer(bench.problem(split, targets, "accuracy"), fold)

    def accuracy(samples: Any) -> list[float]:
        return bench.score(trainer.network, "accuracy", targets, samples) if len(samples) else []

    test = split.test if bench.scores_test else split.test[:0]
    curve = [value for _ in bench.epochs(trainer) for value in accuracy(test)]
    return {"curve": curve, "val": accuracy(split.val), "test": accuracy(test)}
