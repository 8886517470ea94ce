"""Molecules as rows of fixed length, for whatever compares whole molecules."""

from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from hopcut._graphs.arrays import Floats, Ints

Bits = NDArray[np.uint8]
"""``[molecules, bytes]``, eight bits to a byte, the lowest first"""


@dataclass(frozen=True)
class Profiles:
    """What a model does not need has no columns."""

    fingerprints: Bits
    counts: Bits
    """A fingerprint with a bit for each occurrence of a substructure"""
    bulk: Floats
    """The few descriptors that most properties depend on: size, lipophilicity, polarity"""
    detail: Floats
    """Those, and many counts of kinds of atom"""
    conditions: Floats
    """The user's extra inputs"""

    @property
    def rows(self) -> int:
        return len(self.fingerprints)

    def plain(self) -> "Profiles":
        """Without what only a Gaussian process reads."""
        nothing = self.bulk[:, :0]
        return replace(self, counts=self.counts[:, :0], bulk=nothing, detail=nothing)

    def __getitem__(self, rows: Ints | slice) -> "Profiles":
        return Profiles(*(getattr(self, field.name)[rows] for field in fields(self)))
