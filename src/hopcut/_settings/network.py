"""The settings that shape a network."""

import math
from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator

from hopcut._errors import HopcutError, unknown_name
from hopcut._settings.architectures import ARCHITECTURES, DEFAULT_MODEL, Architecture

# Each switch, with the settings that matter only while it is on.
SWITCHES = {
    "path_encoding": ("max_paths",),
    "peripheral_encoding": (
        "peripheral_slots", "max_peripheral_edges", "peripheral_radius", "max_peripheral_pairs",
    ),
    "global_encoding": ("global_steps",),
    "ego_encoding": ("ego_radius", "ego_steps", "ego_pooling"),
    "cut_encoding": ("cut_blocks", "cut_steps", "cut_ties"),
    "ring_encoding": (),
}  # fmt: skip
STRUCTURE = (
    "hops", "kernel", *(name for switch in SWITCHES for name in (switch, *SWITCHES[switch])),
    "max_pairs", "max_work",
)  # fmt: skip
"""The settings that shape the features, as opposed to the layers"""


class NetworkSettings(BaseModel):
    """Each field is described in docs/settings.md."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    model: str = DEFAULT_MODEL
    hops: int = Field(default=4, ge=1, le=64)
    layers: int = Field(default=5, ge=1, le=64)
    width: int = Field(default=128, ge=1, le=4096)
    kernel: Literal["spd", "gd"] = "spd"
    path_encoding: bool = True
    max_paths: int = Field(default=50, ge=1, le=10_000)
    peripheral_encoding: bool = False
    peripheral_slots: int = Field(default=3, ge=1, le=64)
    max_peripheral_edges: int = Field(default=50, ge=1, le=10_000)
    peripheral_radius: int = Field(default=6, ge=1, le=64)
    max_peripheral_pairs: int = Field(default=255, ge=1, le=10_000)
    global_encoding: bool = False
    global_steps: int = Field(default=20, ge=1, le=256)
    ego_encoding: bool = False
    ego_radius: int = Field(default=3, ge=1, le=64)
    ego_steps: int = Field(default=16, ge=1, le=256)
    ego_pooling: Literal["own", "containing"] = "own"
    cut_encoding: bool = False
    cut_blocks: int = Field(default=4, ge=1, le=10_000)
    cut_steps: int = Field(default=16, ge=1, le=256)
    cut_ties: Literal["all", "first"] = "all"
    ring_encoding: bool = False
    combine: Literal["geometric", "geometric-per-hop", "attention"] = "geometric"
    self_term: bool = False
    virtual_node: bool = False
    residual: bool = True
    jumping_knowledge: Literal["last", "concat", "sum", "mean", "attention"] = "concat"
    pooling: Literal["sum", "mean", "max", "attention"] = "sum"
    dropout: float = Field(default=0.0, ge=0, lt=1)
    max_pairs: float = Field(default=2e7, ge=1)
    max_work: float = Field(default=1e9, ge=1)

    @classmethod
    def choose(cls, fallback: Mapping[str, Any] | None = None, /, **chosen: Any) -> Self:
        """A model's defaults, or the ``fallback``, with choices that must each have an effect.

        The default hops, layers and width give way to whatever was chosen.
        """
        given = {**(fallback or {}), **chosen}
        asked = cls(**{**cls(**given).architecture.defaults, **given})
        settings = asked.model_copy(
            update=asked._fitted_sizes() | asked.model_dump(include=set(chosen))
        )
        for name, reason in settings.idle().items():
            if name in chosen and (name, settings.hops) != ("hops", 1):
                raise HopcutError(f"the setting {name!r} would have no effect: {reason}")
        settings._check_sizes()
        return settings

    @field_validator("model")
    @classmethod
    def _known_model(cls, name: str) -> str:
        if name not in ARCHITECTURES:
            raise unknown_name("model", name, ARCHITECTURES)
        return name

    @property
    def architecture(self) -> Architecture:
        return ARCHITECTURES[self.model]

    @property
    def path_codes(self) -> int:
        """How many path counts a layer tells apart."""
        return self.max_paths if self.path_encoding else 1

    def idle(self) -> dict[str, str]:
        """The settings that this network never reads, with the reason."""
        idle = dict.fromkeys(self.architecture.unread, f"{self.model!r} does not read it")
        if self.hops == 1:
            # Where hops is a choice, a sweep over hops and kernels may include 1.
            fixed = ("kernel", "path_encoding") if "hops" in idle else ()
            for name in (*fixed, "max_paths", "combine"):
                idle.setdefault(name, "there is only one hop")
        for switch, dependants in SWITCHES.items():
            if switch in idle or not getattr(self, switch):
                for name in dependants:
                    idle.setdefault(name, idle.get(switch, f"{switch} is off"))
        if not (self.global_encoding or self.ego_encoding or self.cut_encoding):
            idle["max_work"] = "there is no global, ego or cut encoding"
        return idle

    def _check_sizes(self) -> None:
        first = self.architecture.first
        if first == "gin+" and self.hops > self.layers:
            raise HopcutError(
                f"{self.model!r} reaches one hop further with each layer, "
                f"so hops={self.hops} needs at least {self.hops} layers, not {self.layers}"
            )
        if self.architecture.sliced and self.width % self.hops:
            raise HopcutError(
                f"{self.model!r} shares its width among the hops, so width={self.width} "
                f"must be a multiple of hops={self.hops}; try {self._width_for_hops()}"
            )

    def _width_for_hops(self) -> int:
        return math.ceil(self.width / self.hops) * self.hops

    def _fitted_sizes(self) -> dict[str, int]:
        if self.architecture.sliced:
            return {"width": self._width_for_hops()}
        if self.architecture.first == "gin+":
            return {"hops": min(self.hops, self.layers), "layers": max(self.hops, self.layers)}
        return {}
