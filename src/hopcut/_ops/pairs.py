"""Who sends a message to whom."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Pairs:
    """A batch's (hop, target, source) entries, sorted by hop and then by target."""

    starts: Tensor
    """int64 ``[hops, nodes + 1]``: hop k + 1 of v has ``starts[k, v]:starts[k, v + 1]``"""
    sources: Tensor
    """int32 ``[entries]``"""
    codes: Tensor
    """int32 ``[entries]``: the row of a layer's code table that is added to the message"""
    node_starts: Tensor
    """int64 ``[graphs + 1]``. No entry joins two graphs, so threads can split the work here."""

    def targets(self) -> Tensor:
        """int64 ``[entries]``"""
        lengths = self.starts.diff(dim=1)
        return torch.repeat_interleave(lengths.flatten()) % max(1, lengths.shape[1])
