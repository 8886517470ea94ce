"""BREC's reliable paired comparison (Wang and Zhang 2024)."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from hopcut._data.progress import progress_bar
from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Floats, Ints
from hopcut._nn.dense import BatchNorm
from hopcut._nn.network import Network
from hopcut._refine.refine import colour
from hopcut._reproduce.bench import Bench
from hopcut._reproduce.data.dataset import relabelled
from hopcut._reproduce.measurement import Figure
from hopcut._structure.structured import StructuredGraphs
from hopcut._training.inference import network_outputs
from hopcut._training.labels import Labels
from hopcut._training.problem import Problem
from hopcut._training.targets import Target

COPIES, OUTPUTS = 32, 16
THRESHOLD = 72.34
"""31 F(16, 16) at 0.95"""
RIDGE = 1e-7
FAILURES, BY_ROUNDING = "reliability failures", "not told apart by exact refinement"


@dataclass(frozen=True)
class Paired:
    stop_below: float
    """The mean loss of an epoch"""

    validates: ClassVar[bool] = False

    def __call__(self, bench: Bench) -> list[Figure]:
        if bench.settings.training.batch_size not in {2, 4, 8, 16, 32, 64}:
            raise HopcutError("a batch holds whole pairs, so batch_size is 2, 4, 8, 16, 32 or 64")
        dataset = bench.dataset
        pairs = progress_bar(range(len(dataset.graphs) // 2), "BREC", "pair", bench.progress)
        quiet = replace(bench, progress=False)
        told, reliable, possible = np.array(
            [bench.journal.step(f"pair {at}", partial(self._compare, quiet, at)) for at in pairs]
        ).T
        figure = partial(Figure, metric="pairs")
        categories = {
            name: dataset.values[::2, 0] == at for at, name in enumerate(dataset.targets[0].classes)
        }
        return [
            *(
                figure(variant=name, values=[told[own].sum()], ceiling=possible[own].sum())
                for name, own in {"": np.ones_like(told), **categories}.items()
            ),
            figure(variant=FAILURES, values=[(~reliable).sum()]),
            figure(variant=BY_ROUNDING, values=[(told & ~possible).sum()]),
        ]

    def _compare(self, bench: Bench, pair: int) -> list[bool]:
        """Whether it is told apart, whether that is reliable, and whether it is possible."""
        generator = np.random.default_rng([bench.settings.training.seed, pair])
        both, graphs = 2 * pair + np.arange(2), bench.dataset.graphs
        structure = partial(bench.description.structure, threads=torch.get_num_threads())
        data, control = (
            structure(relabelled(graphs, chosen, generator))
            for chosen in (np.tile(both, COPIES), np.full(2 * COPIES, generator.choice(both)))
        )
        everything: Ints = np.arange(2 * COPIES)
        labels = Labels.plain(np.zeros((len(everything), 1)))
        problem = Problem(data, labels, _cosine, everything, everything[:0], shuffled=False)
        trainer = bench.trainer(problem, pair, _network(bench, pair))
        for epoch in bench.epochs(trainer):
            if epoch.train_loss < self.stop_below:
                break

        def statistic(copies: StructuredGraphs) -> float:
            outputs = network_outputs([trainer.network], copies, everything)[..., 0]
            return t_squared((outputs[::2] - outputs[1::2]).double().numpy())

        found, baseline = statistic(data), statistic(control)
        told = found > THRESHOLD and not math.isclose(found, baseline, rel_tol=1e-5, abs_tol=1e-6)
        settings = bench.settings.network
        first, second = colour(graphs.take(graphs.select(both)), settings, None, 1).graphs
        return [told, baseline < THRESHOLD, bool(first != second)]


def t_squared(differences: Floats) -> float:
    """μᵀ (Σ + 1e-7 I)⁻¹ μ. Without BREC's ridge, an exactly invariant network would score 0."""
    mean, covariance = differences.mean(0), np.cov(differences.T)
    return float(mean @ np.linalg.solve(covariance + RIDGE * np.eye(len(mean)), mean))


def _cosine(outputs: Tensor, _: Labels) -> Tensor:
    return functional.cosine_similarity(outputs[::2], outputs[1::2]).relu().mean()


def _network(bench: Bench, pair: int) -> Network:
    """As BREC's KP-GNN: a last BatchNorm, and none with weights or a memory of earlier batches."""
    targets = tuple(Target(name=str(at), task="regression") for at in range(OUTPUTS))
    network = bench.network(pair, bench.description.model_copy(update={"targets": targets}))
    network.head.append(BatchNorm(OUTPUTS, device=bench.device))
    for module in network.modules():
        if isinstance(module, BatchNorm):
            module.momentum = 1
            module.register_parameter("weight", None)
            module.register_parameter("bias", None)
    return network
