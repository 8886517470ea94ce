"""A published experiment as data."""

import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from hopcut._reproduce.bench import Bench
from hopcut._reproduce.data.sources import Loader
from hopcut._reproduce.measurement import Figure
from hopcut._reproduce.row import Row

Choices = Mapping[str, Any]
"""As for ``--set``"""

ANNEALED: Choices = {
    "optimizer": "muon", "schedule": "cosine", "learning_rate": 0.005, "weight_decay": 0.05,
}  # fmt: skip
"""How a shortened run, and every run of ``hopcut``, is optimised"""
GUESSED = "SAGNN's settings for it are unpublished, and guessed."


class Protocol(typing.Protocol):
    """A frozen dataclass, whose ``repr`` is part of a result's name."""

    validates: ClassVar[bool]

    def __call__(self, bench: Bench) -> list[Figure]: ...


@dataclass(frozen=True)
class Trial:
    """One model on one task, with one published figure for each variant that has any."""

    table: str
    task: str
    model: str
    data: Loader
    protocol: Protocol
    settings: Choices
    own: Choices = field(default_factory=dict)
    """The settings that set it apart in its table"""
    published: Mapping[str, float] = field(default_factory=dict)
    target: str | None = None
    """The one of the data's targets that it learns, if not all"""
    grid: Sequence[Choices] = ({},)
    seeds: int = 1
    """As published"""


@dataclass(frozen=True)
class Recipe:
    summary: str
    minutes: int
    """Roughly, for all its rows without options, on one core"""
    trials: Callable[[bool], list[Trial]]
    """With ``--full``, or without. Those of ``hopcut`` run only when they are asked for."""
    notes: Sequence[str] = ()
    plot: Callable[[Sequence[Row]], bytes] | None = None


def budget(full: bool, published: Choices, **short: Any) -> Choices:
    """The published network in any case, and its published training only with ``--full``."""
    return published if full else {**published, **ANNEALED, **short}


def adam(rate: float, epochs: int, batch_size: int, decay: float = 0) -> dict[str, Any]:
    settings = {"learning_rate": rate, "epochs": epochs, "batch_size": batch_size}
    return settings | {"optimizer": "adam", "schedule": "constant", "weight_decay": decay}


def plateau(factor: float, patience: int) -> dict[str, Any]:
    return {"schedule": "plateau", "schedule_factor": factor, "schedule_epochs": patience}


def halving(every: int) -> dict[str, Any]:
    return {"schedule": "step", "schedule_factor": 0.5, "schedule_epochs": every}


def caps(paths: int, slots: int, edges: int, radius: int, pairs: int) -> dict[str, Any]:
    return {
        "max_paths": paths, "peripheral_slots": slots, "max_peripheral_edges": edges,
        "peripheral_radius": radius, "max_peripheral_pairs": pairs,
    }  # fmt: skip
