"""What is predicted, and how a network's output columns stand for it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from hopcut._graphs.arrays import Floats, starts_of
from hopcut._training.labels import Labels
from hopcut._training.logistic import log_probabilities

Task = Literal["regression", "binary", "multiclass"]


class Target(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    name: str
    task: Task
    classes: tuple[str, ...] = ()
    """Of a binary target, the negative and then the positive class."""
    log: bool = False
    """Whether the model works on the values' logarithms to base 10"""
    mean: float = 0.0
    scale: float = Field(default=1.0, gt=0)

    @property
    def outputs(self) -> int:
        return len(self.classes) if self.task == "multiclass" else 1

    def is_like(self, other: "Target") -> bool:
        """Whether both are the same quantity, however it is standardised."""
        ours, theirs = ((t.name.casefold(), t.task, t.classes, t.log) for t in (self, other))
        return ours == theirs

    def scaled_to(self, labels: Floats) -> Self:
        """With the mean and spread of these labels, so that the network sees standard scores."""
        if self.task != "regression":
            return self
        mean, spread = float(np.nanmean(labels)), float(np.nanstd(labels))
        return self.model_copy(update={"mean": mean, "scale": spread or abs(mean) or 1.0})

    def decode(self, outputs: Floats) -> Floats:
        """Values or positive probabilities ``[rows]``, or probabilities ``[rows, classes]``."""
        if self.task == "regression":
            return outputs[:, 0] * self.scale + self.mean
        probabilities: Floats = np.exp(log_probabilities(outputs))
        return probabilities[:, 1] if self.task == "binary" else probabilities

    def verdict(self, probabilities: Floats) -> str:
        """One row's likeliest class in words, from what ``decode`` gives for it."""
        each = np.array([1 - probabilities, probabilities]) if self.outputs == 1 else probabilities
        return f"{self.classes[each.argmax()]} (probability {each.max():.2f})"

    def in_user_units(self, values: Floats) -> Floats:
        return 10 ** values.clip(max=300) if self.log else values


def output_starts(targets: Sequence[Target]) -> list[int]:
    """Each target's first output column, and last the number of columns."""
    return [int(start) for start in starts_of([target.outputs for target in targets])]


def output_spans(targets: Sequence[Target]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(output_starts(targets))]


def standardise(targets: Sequence[Target], labels: Labels) -> Labels:
    means, scales = np.array([(target.mean, target.scale) for target in targets]).T
    return replace(labels, values=(labels.values - means) / scales)
