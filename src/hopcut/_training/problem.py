"""What there is to learn from. A sample is a graph, or at node level a node."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from hopcut._graphs.arrays import Ints, spans
from hopcut._structure.structured import StructuredGraphs
from hopcut._training.labels import Labels

Criterion = Callable[[Tensor, Labels], Tensor]
"""Of outputs and labels; lower is better"""


@dataclass(frozen=True)
class Part:
    graphs: Ints
    """Those that hold one of the part's samples"""
    labels: Labels
    """``[samples, targets]``, NaN outside the part"""
    sample_starts: Ints
    """``[graphs + 1]``"""

    def labels_of(self, graphs: Ints) -> Labels:
        return self.labels[spans(self.sample_starts[graphs], self.sample_starts[graphs + 1])]


@dataclass(frozen=True)
class Problem:
    data: StructuredGraphs
    labels: Labels
    """Standardised, ``[samples, targets]``"""
    loss: Criterion
    train: Ints
    val: Ints
    node_level: bool = False
    criterion: Criterion | None = None
    """What judges an epoch on the validation part, if not the loss"""
    shuffled: bool = True

    def part(self, samples: Ints) -> Part:
        starts = self.data.graphs.node_starts if self.node_level else np.arange(len(self.data) + 1)
        graphs = np.unique(np.searchsorted(starts, samples, "right") - 1)
        return Part(graphs, self.labels.only(samples), starts)
