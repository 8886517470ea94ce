"""What a protocol works with: data, settings, and networks on the ordinary training loop."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from hopcut._chem.features import RDKIT_VERSION
from hopcut._data.progress import progress_bar, show_losses
from hopcut._graphs.arrays import Floats, Ints
from hopcut._graphs.colours import class_numbers
from hopcut._graphs.vocabulary import Vocabulary
from hopcut._model.description import Description
from hopcut._nn.network import Network
from hopcut._refine.floor import forced_error
from hopcut._refine.refine import colour
from hopcut._reproduce.data.dataset import Dataset, Split
from hopcut._reproduce.journal import Journal
from hopcut._reproduce.metrics import measure
from hopcut._settings.choices import Settings
from hopcut._structure.structured import StructuredGraphs
from hopcut._training.checkpoint import Epoch
from hopcut._training.inference import network_outputs
from hopcut._training.labels import Labels
from hopcut._training.loop import Trainer, seeded
from hopcut._training.loss import Loss
from hopcut._training.problem import Problem
from hopcut._training.targets import Target, standardise
from hopcut._workflow.fit import training_structure


@dataclass(frozen=True)
class Bench:
    dataset: Dataset
    settings: Settings
    scores_test: bool
    journal: Journal
    device: torch.device
    progress: bool

    @cached_property
    def description(self) -> Description:
        graphs = self.dataset.graphs
        return Description(
            **self.settings._asdict(),
            targets=self.dataset.targets,
            nodes=Vocabulary.of(graphs.nodes),
            edges=Vocabulary.of(graphs.edges),
            node_level=self.dataset.node_level,
            smiles_column=None,
            rdkit_version=RDKIT_VERSION,
            split="column",
            data_digest=self.journal.totals.data_digest,
        )

    @cached_property
    def data(self) -> StructuredGraphs:
        return training_structure(self.dataset.graphs, self.description)

    def network(self, number: int, description: Description | None = None) -> Network:
        with seeded([self.settings.training.seed, 0, number], self.device):
            network = (description or self.description).new_network().to(self.device)
        self.journal.totals.parameters = network.parameter_count
        return network

    def targets(self, split: Split, standardised: bool) -> list[Target]:
        columns = zip(self.dataset.targets, self.dataset.values[split.train].T, strict=True)
        return [target.scaled_to(values) if standardised else target for target, values in columns]

    def problem(self, split: Split, targets: list[Target], judge: str | None = None) -> Problem:
        """``judge`` is a metric of classes that chooses the epoch in the place of the loss."""
        labels = standardise(targets, Labels.plain(self.dataset.values))
        loss = Loss(targets, self.settings.training.regression_loss)
        problem = Problem(self.data, labels, loss, split.train, split.val, self.dataset.node_level)
        if judge is None:
            return problem

        def shortfall(outputs: Tensor, truth: Labels) -> Tensor:
            value = fmean(measure(judge, targets, outputs.double().numpy(), truth.values))
            return torch.tensor((100 if judge == "accuracy" else 1) - value)

        return replace(problem, criterion=shortfall)

    def trainer(self, problem: Problem, number: int, network: Network | None = None) -> Trainer:
        return Trainer(network or self.network(number), problem, self.settings.training, number)

    def epochs(self, trainer: Trainer) -> Iterator[Epoch]:
        total, done = trainer.settings.epochs, len(trainer.history)
        bar = progress_bar(
            trainer.epochs(), "training", "epoch", self.progress,
            total=total, initial=done, leave=False,
        )  # fmt: skip
        for epoch in bar:
            show_losses(bar, epoch.train_loss, epoch.val_loss)
            self.journal.totals.epochs = max(self.journal.totals.epochs, epoch.epoch)
            yield epoch

    def train(self, trainer: Trainer) -> Network:
        """From where an interrupted run left off, to the best epoch's weights."""
        name = f"network {trainer.member}"
        if earlier := self.journal.kept(name):
            trainer.restore(earlier)
        for _ in self.epochs(trainer):
            self.journal.keep(name, trainer.progress)
        return trainer.network

    def score(
        self, network: Network, metric: str, targets: list[Target], samples: Ints
    ) -> list[float]:
        graphs = samples
        if self.dataset.node_level:
            graphs = np.unique(self.dataset.graphs.graph_of_node[samples])
        outputs: Floats = network_outputs([network], self.data, graphs)[..., 0].double().numpy()
        return measure(metric, targets, outputs, self.dataset.values[samples])

    def ceiling(self) -> float | None:
        """The accuracy that exact refinement allows. A cut that follows the numbering has none."""
        network = self.settings.network
        if network.cut_encoding and network.cut_ties == "first":
            return None
        colours = colour(self.data.graphs, network, network.layers, torch.get_num_threads()).graphs
        forced = forced_error(class_numbers(colours), self.dataset.values[:, 0], is_quantity=False)
        return 100 * (1 - forced["error_rate"])
