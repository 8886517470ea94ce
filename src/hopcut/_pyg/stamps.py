"""A transform notes its settings on each graph, so that a network can tell if they suit it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from hopcut._errors import HopcutError
from hopcut._settings.network import NetworkSettings


@dataclass(frozen=True)
class Stamp:
    transform: str
    attribute: str
    shapes: tuple[str, ...]
    """The settings on which the network's weights depend"""
    others: tuple[str, ...]
    """The settings that must agree only if the network was told them"""

    def text(self, settings: NetworkSettings) -> str:
        return " ".join(f"{name}={getattr(settings, name)}" for name in self.shapes + self.others)

    def check(
        self,
        data: Any,
        settings: NetworkSettings,
        chosen: Collection[str],
        unread: Collection[str] = (),
    ) -> None:
        stamps = getattr(data, self.attribute, None)
        if stamps is None:
            raise HopcutError(f"apply hopcut.transforms.{self.transform} to the graphs first")
        texts = {stamps} if isinstance(stamps, str) else set(stamps)
        if len(texts) > 1:
            raise HopcutError(f"these graphs had {self.transform} applied with different settings")
        idle = {*settings.idle(), *unread}
        for name, found in (part.split("=") for part in texts.pop().split()):
            wanted = getattr(settings, name)
            if name == "hops":
                suits = int(found) >= wanted
            else:
                is_needed = name in chosen or (name in self.shapes and name not in idle)
                suits = found == str(wanted) or wanted is False or not is_needed
            if not suits:
                raise HopcutError(
                    f"the network has {name}={wanted}, but {self.transform} had {name}={found}"
                )


HOPS = Stamp("KHop", "hop_settings", ("hops", "peripheral_slots", "peripheral_radius"), ("kernel",))
SUBSTRUCTURES = Stamp(
    "Substructures",
    "substructure_settings",
    (
        "global_encoding", "ego_encoding", "cut_encoding", "ring_encoding",
        "global_steps", "ego_steps", "cut_steps",
    ),
    ("ego_radius", "ego_pooling", "cut_blocks", "cut_ties"),
)  # fmt: skip
