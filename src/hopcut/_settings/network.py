"""The named models, and the settings that shape a network."""

import math
from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator

from hopcut._errors import HopcutError, unknown_name

LayerKind = Literal["gin", "sliced-gin", "sliced-gcn", "sliced-sage", "gin+"]


@dataclass(frozen=True)
class Architecture:
    """What a model's name decides: its first layer, its other layers, and peripheral features."""

    first: LayerKind
    rest: LayerKind
    peripheral: bool

    @property
    def sliced(self) -> bool:
        """Whether each hop sees only its own share of the width."""
        return self.first.startswith("sliced")


ARCHITECTURES = {
    "gin": Architecture("gin", "gin", peripheral=False),
    "k-gin": Architecture("sliced-gin", "sliced-gin", peripheral=False),
    "k-gin+": Architecture("gin+", "gin+", peripheral=False),
    "kp-gcn": Architecture("sliced-gcn", "sliced-gcn", peripheral=True),
    "kp-sage": Architecture("sliced-sage", "sliced-sage", peripheral=True),
    "kp-gin": Architecture("sliced-gin", "sliced-gin", peripheral=True),
    "kp-gin+": Architecture("gin+", "gin+", peripheral=True),
    "kp-gin-prime": Architecture("sliced-gin", "gin", peripheral=True),
}
DEFAULT_MODEL = "kp-gin+"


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
    peripheral_slots: int = Field(default=3, ge=1, le=64)
    max_peripheral_edges: int = Field(default=50, ge=1, le=10_000)
    peripheral_radius: int = Field(default=6, ge=1, le=64)
    max_peripheral_pairs: int = Field(default=50, ge=1, le=10_000)
    combine: Literal["geometric", "geometric-per-hop", "attention"] = "geometric"
    self_term: bool = False
    virtual_node: bool = False
    residual: bool = True
    jumping_knowledge: Literal["last", "concat", "sum", "mean", "attention"] = "concat"
    pooling: Literal["sum", "mean", "max", "attention"] = "sum"
    dropout: float = Field(default=0.0, ge=0, lt=1)

    @classmethod
    def choose(cls, **chosen: Any) -> Self:
        """Settings from a user's choices, each of which must have an effect.

        The default hops, layers and width give way to whatever was chosen.
        """
        asked = cls(**chosen)
        settings = asked.model_copy(
            update=asked._fitted_sizes() | asked.model_dump(include=set(chosen))
        )
        for name, reason in settings._idle().items():
            if name in chosen:
                raise HopcutError(f"the setting {name!r} would have no effect: {reason}")
        settings.check_sizes()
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

    def check_sizes(self) -> None:
        first = self.architecture.first
        if first == "gin" and self.hops > 1:
            raise HopcutError("'gin' has one hop; 'k-gin' and 'k-gin+' take more")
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
        if self.architecture.first == "gin":
            return {"hops": 1}
        return {"hops": min(self.hops, self.layers), "layers": max(self.hops, self.layers)}

    def _idle(self) -> dict[str, str]:
        """The settings that this network never reads, with the reason."""
        idle = {}
        if not self.path_encoding:
            idle["max_paths"] = "path_encoding is off"
        if self.hops == 1:
            for name in ("kernel", "path_encoding", "max_paths", "combine"):
                idle[name] = "there is only one hop"
        if not self.architecture.peripheral:
            for name in type(self).model_fields:
                if "peripheral" in name:
                    idle[name] = f"{self.model!r} has no peripheral features"
        if self.architecture.first != "gin+":
            idle["self_term"] = f"{self.model!r} always includes a node's own state"
        return idle
