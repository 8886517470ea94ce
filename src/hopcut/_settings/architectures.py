"""The named models."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

LayerKind = Literal[
    "gin", "sliced-gin", "sliced-gcn", "sliced-sage", "gin+", "gine", "pna", "filter"
]

_WALKS = ("global_encoding", "ego_encoding", "cut_encoding")
_KP_ONLY = ("combine", "self_term", "virtual_node", "residual", "jumping_knowledge")


@dataclass(frozen=True)
class Architecture:
    """What a model's name decides."""

    family: Literal["kp", "sagnn", "hopcut"]
    first: LayerKind
    rest: LayerKind
    defaults: Mapping[str, Any]
    """Where they differ from those of ``NetworkSettings``"""
    unread: tuple[str, ...]
    """The settings that a user cannot change"""

    @property
    def sliced(self) -> bool:
        """Whether each hop sees only its own share of the width."""
        return self.first.startswith("sliced")


def _kp(first: LayerKind, peripheral: bool, rest: LayerKind | None = None) -> Architecture:
    defaults: dict[str, Any] = {"peripheral_encoding": peripheral}
    unread = [*_WALKS, "ring_encoding"]
    if not peripheral:
        unread.append("peripheral_encoding")
    if first != "gin+":
        unread.append("self_term")
    if first == "gin":
        defaults["hops"] = 1
        unread.append("hops")
    return Architecture("kp", first, rest or first, defaults, tuple(unread))


def _sagnn(layer: LayerKind, encodings: bool) -> Architecture:
    defaults = {"hops": 1, "layers": 6, "width": 112 if layer == "gine" else 64}
    unread = (*_KP_ONLY, "hops", "peripheral_encoding", "ring_encoding")
    return Architecture(
        "sagnn",
        layer,
        layer,
        defaults | dict.fromkeys(_WALKS, encodings),
        unread if encodings else (*unread, *_WALKS),
    )


_HOPCUT = {
    "layers": 6,
    "width": 64,
    "max_peripheral_edges": 10_000,
    "max_peripheral_pairs": 10_000,
} | dict.fromkeys([*_WALKS, "peripheral_encoding", "ring_encoding"], True)

ARCHITECTURES = {
    "hopcut": Architecture("hopcut", "filter", "filter", _HOPCUT, _KP_ONLY),
    "gin": _kp("gin", peripheral=False),
    "k-gin": _kp("sliced-gin", peripheral=False),
    "k-gin+": _kp("gin+", peripheral=False),
    "kp-gcn": _kp("sliced-gcn", peripheral=True),
    "kp-sage": _kp("sliced-sage", peripheral=True),
    "kp-gin": _kp("sliced-gin", peripheral=True),
    "kp-gin+": _kp("gin+", peripheral=True),
    "kp-gin-prime": _kp("sliced-gin", peripheral=True, rest="gin"),
    "sagin": _sagnn("gine", encodings=True),
    "pna": _sagnn("pna", encodings=False),
    "sapna": _sagnn("pna", encodings=True),
}
DEFAULT_MODEL = "hopcut"
