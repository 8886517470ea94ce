"""SR25: each graph is a class of its own."""

from dataclasses import dataclass
from statistics import fmean
from typing import ClassVar

import torch

from hopcut._graphs.arrays import Ints
from hopcut._nn.batch import Batch
from hopcut._reproduce.bench import Bench
from hopcut._reproduce.measurement import Figure
from hopcut._reproduce.metrics import measure

TRAINING_GRAPHS, COPIES = "best epoch on the training graphs", "relabelled copies"


@dataclass(frozen=True)
class Memorise:
    """The papers score the training batch, in training mode. Batches of copies are scored so too,
    after the last epoch. Only they show that structure tells the graphs apart, and not numbering.
    """

    validates: ClassVar[bool] = False

    def __call__(self, bench: Bench) -> list[Figure]:
        (split,), targets = bench.dataset.splits, list(bench.dataset.targets)
        trainer = bench.trainer(bench.problem(split, targets), 0)

        @torch.no_grad()
        def accuracy(graphs: Ints) -> float:
            outputs = trainer.network.train()(Batch.of(bench.data.take(graphs), bench.device))
            truth = bench.dataset.values[graphs]
            return measure("accuracy", targets, outputs.cpu().numpy(), truth)[0]

        best = max(accuracy(split.train) for _ in bench.epochs(trainer))
        on_copies = [fmean(map(accuracy, split.test.reshape(-1, len(split.train))))]
        return [
            Figure(
                metric="accuracy", variant=TRAINING_GRAPHS, values=[best], selected_on_test=True
            ),
            Figure(metric="accuracy", variant=COPIES, values=on_copies, ceiling=bench.ceiling()),
        ]
