"""A run's whole state after an epoch, in one safetensors file."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import safetensors.torch
from torch import Tensor

from hopcut._errors import HopcutError
from hopcut._io.atomic import write_atomically

Tensors = dict[str, Tensor]
SECTIONS = ("weights", "best_weights", "optimiser")


@dataclass(frozen=True)
class Epoch:
    epoch: int
    train_loss: float
    val_loss: float | None
    train_seconds: float


@dataclass(frozen=True)
class Progress:
    """One network's. Random numbers need no saving: each epoch seeds its own."""

    history: list[Epoch]
    best_weights: Tensors
    weights: Tensors = field(default_factory=dict)
    optimiser: Tensors = field(default_factory=dict)
    """Like ``weights``, empty once the network is finished"""


@dataclass(frozen=True)
class Checkpoint:
    networks: list[Progress]
    """Those begun so far, in the order of their training"""

    def save(self, path: Path, run: str) -> None:
        """``run`` describes the data and settings, for whoever resumes."""
        tensors = {
            f"{number}/{section}/{name}": tensor.cpu().contiguous()
            for number, network in enumerate(self.networks)
            for section in SECTIONS
            for name, tensor in getattr(network, section).items()
        }
        histories = [[asdict(epoch) for epoch in network.history] for network in self.networks]
        metadata = {"run": run, "histories": json.dumps(histories)}
        metadata["sha256"] = _digest(tensors, metadata)
        write_atomically(path, safetensors.torch.save(tensors, metadata))

    @classmethod
    def load(cls, path: Path) -> tuple[Self, str]:
        try:
            with safetensors.safe_open(path, "pt") as file:
                metadata = file.metadata()
                tensors = {key: file.get_tensor(key).clone() for key in file.keys()}  # noqa: SIM118
            if metadata.pop("sha256") != _digest(tensors, metadata):
                raise ValueError("it is not the file that was saved")
            networks = [
                Progress([Epoch(**epoch) for epoch in history], {})
                for history in json.loads(metadata["histories"])
            ]
            for key, tensor in tensors.items():
                number, section, name = key.split("/")
                getattr(networks[int(number)], section)[name] = tensor
            return cls(networks), metadata["run"]
        except (
            safetensors.SafetensorError, AttributeError, LookupError, TypeError, ValueError,
        ) as error:  # fmt: skip
            raise HopcutError(
                f"{path} is damaged ({error}); start again with --overwrite"
            ) from None


def _digest(tensors: Tensors, metadata: dict[str, str]) -> str:
    found = hashlib.sha256(json.dumps(metadata, sort_keys=True).encode())
    for name, tensor in sorted(tensors.items()):
        found.update(f"{name} {tensor.dtype} {tensor.shape}".encode() + tensor.numpy().tobytes())
    return found.hexdigest()
