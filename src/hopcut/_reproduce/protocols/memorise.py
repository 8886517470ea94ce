"""SR25: each graph is a class of its own."""

from dataclasses import dataclass
from typing import ClassVar

import torch

from hopcut._nn.batch import Batch
from hopcut._reproduce.bench import Bench
from hopcut._reproduce.measurement import Figure
from hopcut._reproduce.metrics import measure

TRAINING_GRAPHS, COPIES = "best epoch on the training graphs", "relabelled copies"


@dataclass(frozen=True)
class Memorise:
    """The papers score the training batch, in training mode. Only the copies show that the network
    tells the graphs apart by their structure, and not by their numbering.
    """

    validates: ClassVar[bool] = False

    def __call__(self, bench: Bench) -> list[Figure]:
        (split,), targets = bench.dataset.splits, list(bench.dataset.targets)
        trainer = bench.trainer(bench.problem(split, targets), 0)
        batch, best = Batch.of(bench.data.take(split.train), bench.device), 0.0
        for _ in bench.epochs(trainer):
            with torch.no_grad():
                outputs = trainer.network.train()(batch).cpu().numpy()
            best = max(
                best, *measure("accuracy", targets, outputs, bench.dataset.values[split.train])
            )
        on_copies = bench.score(trainer.network, "accuracy", targets, split.test)
        return [
            Figure(
                metric="accuracy", variant=TRAINING_GRAPHS, values=[best], selected_on_test=True
            ),
            Figure(metric="accuracy", variant=COPIES, values=on_copies, ceiling=bench.ceiling()),
        ]
