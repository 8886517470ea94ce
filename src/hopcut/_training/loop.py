"""The training loop."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Ints
from hopcut._nn.network import Network
from hopcut._nn.resident import batch_maker
from hopcut._settings.training import TrainingSettings
from hopcut._training import team
from hopcut._training.checkpoint import Epoch, Progress, Tensors
from hopcut._training.hardware import mixed_precision, without_onednn
from hopcut._training.inference import network_outputs
from hopcut._training.optimiser import Optimiser
from hopcut._training.problem import Problem
from hopcut._training.schedule import Schedule


@contextmanager
def seeded(key: Sequence[int], device: torch.device) -> Iterator[np.random.Generator]:
    """Random numbers that depend on the key alone; the caller's are left alone."""
    generator = np.random.default_rng(key)
    on_cpu = device.type == "cpu"
    with torch.random.fork_rng(
        [] if on_cpu else [device], device_type="cuda" if on_cpu else device.type
    ):
        _seed(int(generator.integers(2**63)), device)
        yield generator


def _seed(seed: int, device: torch.device) -> None:
    # torch.manual_seed reaches every GPU too.
    (torch.default_generator if device.type == "cpu" else torch).manual_seed(seed)


def best_epoch(history: list[Epoch]) -> Epoch:
    """The epoch with the lowest validation loss, or without validation the last."""
    return min(reversed(history), key=lambda epoch: epoch.val_loss or 0.0)


class Trainer:
    def __init__(
        self, network: Network, problem: Problem, settings: TrainingSettings, member: int = 0
    ) -> None:
        self.network, self.problem, self.settings, self.member = network, problem, settings, member
        self.history: list[Epoch] = []
        self._optimiser = Optimiser(network, settings)
        self._together = team.together(network)
        self._batch = batch_maker(problem.data, network.device)
        self._best_weights: Tensors = {}
        self._train, self._val = problem.part(problem.train), problem.part(problem.val)

    def epochs(self) -> Iterator[Epoch]:
        """Run the epochs that are left. At the end the network holds the best one's weights."""
        for number in range(len(self.history) + 1, self.settings.epochs + 1):
            schedule = Schedule(self.settings, self.history)
            if schedule.has_run_out:
                break
            start = time.perf_counter()
            key = self.settings.seed, number, self.member
            with seeded(key, self.network.device) as generator:
                graphs = self._train.graphs
                order = generator.permutation(graphs) if self.problem.shuffled else graphs
                train_loss = self._optimise(number, order, schedule)
            seconds = time.perf_counter() - start
            self.history.append(Epoch(number, train_loss, self._validate(number), seconds))
            if best_epoch(self.history).epoch == number:
                weights = self.network.state_dict()
                # Without validation, no loss has seen what the last step did.
                _finite(
                    torch.stack([t.sum().float() for t in weights.values()]).sum(),
                    number,
                    "weights",
                )
                self._best_weights = {name: tensor.clone() for name, tensor in weights.items()}
            yield self.history[-1]
        self.network.load_state_dict(self._best_weights)

    def progress(self) -> Progress:
        weights = self.network.state_dict()
        return Progress(self.history, self._best_weights, weights, self._optimiser.state())

    def restore(self, progress: Progress) -> None:
        self.history, self._best_weights = progress.history, progress.best_weights
        self.network.load_state_dict(progress.weights or progress.best_weights)
        self._optimiser.restore(progress.optimiser)

    @without_onednn()
    def _optimise(self, epoch: int, order: Ints, schedule: Schedule) -> float:
        self.network.train()
        # Batches of equal size: a short last one would upset the normalisation.
        batches = np.array_split(order, math.ceil(len(order) / self.settings.batch_size))
        total = 0.0
        # The order is the same in every process, but dropout must not be.
        _seed(torch.initial_seed() + team.rank(), self.network.device)
        for step, graphs in enumerate(batches):
            loss = self._share_of_loss(graphs)
            total += _finite(loss, epoch) * len(graphs)
            loss.backward()
            self._optimiser.step(schedule.factor((step + 0.5) / len(batches)))
        team.follow_leader(self.network.buffers())
        return fmean(team.gathered(total)) / len(order)

    def _share_of_loss(self, graphs: Ints) -> Tensor:
        """Its mean over the processes is the whole batch's loss."""
        share = team.share(graphs)
        # A process that gets no graph must take the step too.
        own = share if len(share) else graphs[:1]
        labels, all_labels = self._train.labels_of(own), self._train.labels_of(graphs)
        with mixed_precision(self.network.device, self.settings.mixed_precision):
            outputs = self._together(self._batch(own)).to(self.network.output_layer.weight.dtype)
        part = labels.known.sum() / all_labels.known.sum() if len(share) else 0.0
        return self.problem.loss(outputs, labels) * float(part * team.size())

    def _validate(self, epoch: int) -> float | None:
        problem, graphs = self.problem, self._val.graphs
        if not len(graphs):
            return None
        own = network_outputs([self.network], problem.data, team.share(graphs))[..., 0]
        outputs = torch.cat(team.gathered(own))
        criterion = problem.criterion or problem.loss
        return _finite(criterion(outputs, self._val.labels_of(graphs)), epoch)


def _finite(tensor: Tensor, epoch: int, what: str = "loss") -> float:
    value = tensor.item()
    if not math.isfinite(value):
        raise HopcutError(f"the {what} became {value} in epoch {epoch}; try a lower learning_rate")
    return value
