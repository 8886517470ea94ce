"""What is predicted, and how a network's output columns stand for it.

Labels are float64 ``[rows, targets]``: values in the user's units or class numbers, NaN if missing.
"""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
import torch
from pydantic import BaseModel, ConfigDict, Field
from torch import Tensor

from hopcut._graphs.arrays import Floats, starts_of

Task = Literal["regression", "binary", "multiclass"]


class Target(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    name: str
    task: Task
    classes: tuple[str, ...] = ()
    """Of a binary target, the negative and then the positive class."""
    mean: float = 0.0
    scale: float = Field(default=1.0, gt=0)

    @property
    def outputs(self) -> int:
        return len(self.classes) if self.task == "multiclass" else 1

    def scaled_to(self, labels: Floats) -> Self:
        """With the mean and spread of these labels, so that the network sees standard scores."""
        if self.task != "regression":
            return self
        mean, spread = float(np.nanmean(labels)), float(np.nanstd(labels))
        return self.model_copy(update={"mean": mean, "scale": spread or abs(mean) or 1.0})

    def decode(self, outputs: Tensor) -> Floats:
        """Values or positive probabilities ``[rows]``, or probabilities ``[rows, classes]``."""
        outputs = outputs.double()
        if self.task == "regression":
            outputs = outputs * self.scale + self.mean
        else:
            outputs = torch.sigmoid(outputs) if self.task == "binary" else outputs.softmax(1)
        return outputs.squeeze(1).numpy()


def output_starts(targets: Sequence[Target]) -> list[int]:
    """Each target's first output column, and last the number of columns."""
    return [int(start) for start in starts_of([target.outputs for target in targets])]


def decode(targets: Sequence[Target], outputs: Tensor) -> list[Floats]:
    parts = outputs.split([target.outputs for target in targets], dim=1)
    return [target.decode(part) for target, part in zip(targets, parts, strict=True)]


def standardise(targets: Sequence[Target], labels: Floats) -> Tensor:
    means, scales = np.array([(target.mean, target.scale) for target in targets]).T
    return torch.from_numpy((labels - means) / scales).float()
