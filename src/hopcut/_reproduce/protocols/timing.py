"""KP-GNN's Table 6: an epoch's time, beside that of a GIN of the same size."""

from dataclasses import dataclass, replace
from statistics import median
from typing import ClassVar

from hopcut._reproduce.bench import Bench
from hopcut._reproduce.measurement import Figure
from hopcut._settings.network import NetworkSettings

SECONDS, RATIO = "seconds an epoch", "times GIN's"
_SHARED = {"layers", "width", "residual", "jumping_knowledge", "pooling", "dropout"}


@dataclass(frozen=True)
class Timing:
    """The two take turns. Of several epochs the first, which compiles kernels, does not count."""

    validates: ClassVar[bool] = False

    def __call__(self, bench: Bench) -> list[Figure]:
        plain = NetworkSettings.choose(
            bench.settings.network.model_dump(include=_SHARED), model="gin"
        )
        gin = replace(bench, settings=bench.settings._replace(network=plain), progress=False)
        split = bench.dataset.splits[0]
        split, targets = split._replace(val=split.val[:0]), bench.targets(split, standardised=True)
        runs = [each.epochs(each.trainer(each.problem(split, targets), 0)) for each in (gin, bench)]
        turns = [[epoch.train_seconds for epoch in turn] for turn in zip(*runs, strict=True)]
        theirs, ours = map(median, zip(*turns[1:] or turns, strict=True))
        return [
            Figure(metric="time", variant=SECONDS, values=[ours]),
            Figure(metric="time", variant=RATIO, values=[ours / theirs]),
        ]
