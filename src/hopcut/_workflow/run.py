"""Training networks one after another, with a checkpoint after each epoch."""

from collections.abc import Sequence

import torch

from hopcut._data.progress import progress_bar, show_losses
from hopcut._model.description import Description
from hopcut._nn.network import Network
from hopcut._training.checkpoint import Checkpoint, Progress
from hopcut._training.loop import Trainer, seeded
from hopcut._training.problem import Problem
from hopcut._workflow.fine_tuning import Start
from hopcut._workflow.run_folder import RunFolder


class Run:
    def __init__(
        self,
        descriptions: Sequence[Description],
        device: torch.device,
        start: Start | None = None,
        folder: RunFolder | None = None,
        earlier: Checkpoint | None = None,
        progress: bool = False,
    ) -> None:
        self._kept, self._device, self._start = descriptions[-1], device, start
        self._folder, self._earlier = folder, earlier.networks if earlier else []
        self.finished: list[Progress] = []
        settings = self._kept.training
        self.bar = progress_bar(
            range(0), "training", "epoch", progress,
            total=len(descriptions) * settings.ensemble * settings.epochs,
            initial=sum(len(network.history) for network in self._earlier),
        )  # fmt: skip

    def networks(self, description: Description, problem: Problem) -> list[Network]:
        return [self._train(description, problem, m) for m in range(description.training.ensemble)]

    def _train(self, description: Description, problem: Problem, member: int) -> Network:
        with seeded([description.training.seed, 0, member], self._device):
            network = description.new_network().to(self._device)
        if self._start:
            self._start.hand_over(network, description, problem, member)
        trainer = Trainer(network, problem, description.training, member)
        if len(self.finished) < len(self._earlier):
            trainer.restore(self._earlier[len(self.finished)])
        for epoch in trainer.epochs():
            if self._folder:
                self._folder.record(Checkpoint([*self.finished, trainer.progress()]), self._kept)
            show_losses(self.bar, epoch.train_loss, epoch.val_loss)
            self.bar.update()
        self.finished.append(Progress(trainer.history, network.state_dict()))
        return network
