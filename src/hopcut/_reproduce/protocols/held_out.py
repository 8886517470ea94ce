"""Train, choose the epoch on the validation part, and score the test part once."""

from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import ClassVar

from hopcut._reproduce.bench import Bench
from hopcut._reproduce.measurement import Figure


@dataclass(frozen=True)
class HeldOut:
    metric: str
    chooses_by_metric: bool = False
    """Or by the validation loss"""
    standardised: bool = True
    with_ceiling: bool = False

    validates: ClassVar[bool] = True

    def __call__(self, bench: Bench) -> list[Figure]:
        folds = [
            bench.journal.step(f"fold {fold}", partial(self._fold, bench, fold))
            for fold in range(len(bench.dataset.splits))
        ]
        count = len(folds[0]["val"])
        return [
            Figure(
                metric=self.metric,
                variant=bench.dataset.targets[at].name if count > 1 else "",
                values=[fold["test"][at] for fold in folds if fold["test"]],
                validation=fmean(fold["val"][at] for fold in folds),
                ceiling=bench.ceiling() if self.with_ceiling else None,
            )
            for at in range(count)
        ]

    def _fold(self, bench: Bench, fold: int) -> dict[str, list[float]]:
        split = bench.dataset.splits[fold]
        targets = bench.targets(split, self.standardised)
        problem = bench.problem(split, targets, self.metric if self.chooses_by_metric else None)
        score = partial(
            bench.score, bench.train(bench.trainer(problem, fold)), self.metric, targets
        )
        return {"val": score(split.val), "test": score(split.test) if bench.scores_test else []}
