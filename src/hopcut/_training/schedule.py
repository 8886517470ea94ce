"""The learning rate over a run. It follows from the history, so it needs no checkpoint."""

import math
from collections.abc import Sequence

from hopcut._settings.training import TrainingSettings
from hopcut._training.checkpoint import Epoch

WARM_UP = 0.05
"""The share of a run over which the cosine schedule's rate rises"""
LOWEST_RATE = 1e-6
LEAST_GAIN = 1e-4
"""Relative, as in torch's ``ReduceLROnPlateau``"""


def cosine_factor(progress: float) -> float:
    """A linear rise, then half a cosine down to 0, as ``progress`` goes from 0 to 1."""
    if progress < WARM_UP:
        return progress / WARM_UP
    return 0.5 + 0.5 * math.cos(math.pi * (progress - WARM_UP) / (1 - WARM_UP))


class Schedule:
    """For the epoch that follows ``history``."""

    def __init__(self, settings: TrainingSettings, history: Sequence[Epoch]) -> None:
        self._settings, self._done, self._cuts = settings, len(history), 0
        if settings.schedule == "step":
            self._cuts = len(history) // settings.schedule_epochs
        elif settings.schedule == "plateau":
            self._cuts = _plateaus(history, settings.schedule_epochs)

    def factor(self, share_of_epoch: float) -> float:
        """Of the peak rate."""
        if self._settings.schedule == "cosine":
            return cosine_factor((self._done + share_of_epoch) / self._settings.epochs)
        return self._settings.schedule_factor**self._cuts

    @property
    def has_run_out(self) -> bool:
        is_low = self._cuts > 0 and self._settings.learning_rate * self.factor(0) < LOWEST_RATE
        return self._settings.schedule == "plateau" and is_low


def _plateaus(history: Sequence[Epoch], patience: int) -> int:
    best, waited, found = math.inf, 0, 0
    for epoch in history:
        loss = epoch.train_loss if epoch.val_loss is None else epoch.val_loss
        best, waited = (loss, 0) if loss < best * (1 - LEAST_GAIN) else (best, waited + 1)
        if waited > patience:
            waited, found = 0, found + 1
    return found
