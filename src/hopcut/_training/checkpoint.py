"""A run's whole state after an epoch, in one safetensors file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import safetensors.torch
from torch import Tensor

from hopcut._errors import HopcutError
from hopcut._io.files import write_atomically

Tensors = dict[str, Tensor]
SECTIONS = ("weights", "best_weights", "optimiser")


@dataclass(frozen=True)
class Epoch:
    epoch: int
    train_loss: float
    val_loss: float | None
    train_seconds: float


@dataclass(frozen=True)
class Checkpoint:
    """Random numbers need no saving: each epoch seeds its own."""

    history: list[Epoch]
    weights: Tensors
    best_weights: Tensors
    optimiser: Tensors

    def save(self, path: Path, run: str) -> None:
        """``run`` describes the data and settings, for whoever resumes."""
        tensors = {
            f"{section}/{name}": tensor.contiguous()
            for section in SECTIONS
            for name, tensor in getattr(self, section).items()
        }
        metadata = {"run": run, "history": json.dumps([asdict(epoch) for epoch in self.history])}
        write_atomically(path, safetensors.torch.save(tensors, metadata))

    @classmethod
    def load(cls, path: Path) -> tuple[Self, str]:
        sections: dict[str, Tensors] = {section: {} for section in SECTIONS}
        try:
            with safetensors.safe_open(path, "pt") as file:
                metadata = file.metadata()
                for key in file.keys():  # noqa: SIM118 (not a dict)
                    section, name = key.split("/")
                    sections[section][name] = file.get_tensor(key).clone()
            history = [Epoch(**epoch) for epoch in json.loads(metadata["history"])]
            return cls(history, **sections), metadata["run"]
        except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
            raise HopcutError(
                f"{path} is damaged ({error}); start again with --overwrite"
            ) from None
