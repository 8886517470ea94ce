"""The ensemble's Gaussian process, which predicts from a molecule's likeness to the known ones."""

import math
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import torch
from torch import Tensor

from hopcut._graphs.arrays import Floats
from hopcut._graphs.profiles import Profiles
from hopcut._structure.tanimoto import tanimoto

LENGTHS = {"bulk": 2.0, "detail": 2.5, "conditions": 2.0}
"""Of each Matérn kernel, in standard deviations for each column"""
MAX_SCORE = 5
"""Standard scores are clipped, or one rare element would make a molecule unlike all others."""
BLOCK_ROWS = 128
PATH_STEPS = 32


def matern(rows: Tensor, columns: Tensor) -> Tensor:
    """(1 + r) exp(-r), with r = √3 |row - column|; ``[rows, columns]``."""
    squared = torch.addmm(columns.square().sum(1), rows, columns.T, alpha=-2)
    r = (3 * (squared + rows.square().sum(1, keepdim=True))).clamp(min=1e-12).sqrt()
    return (1 + r) * (-r).exp()


class Likeness:
    """The kernels between any molecules and the known ones.

    They are the Tanimoto similarity of counts, and Matérn kernels on the bulk and on the detail
    descriptors. Extra inputs add their own Matérn kernel, and its product with the bulk's.
    """

    def __init__(self, known: Profiles) -> None:
        self.known = known
        self._scales = {}
        for name, length in LENGTHS.items():
            columns = getattr(known, name)
            spread = columns.std(0)
            varies = spread > 1e-9 * abs(columns).max(0)
            width = length * math.sqrt(columns.shape[1])
            self._scales[name] = columns.mean(0), np.where(varies, spread, np.inf), width
        self._points = {name: self._placed(name, getattr(known, name)) for name in LENGTHS}

    def __call__(self, profiles: Profiles) -> list[Tensor]:
        """``[molecules, known molecules]`` for each kernel."""
        shared = torch.from_numpy(tanimoto(profiles.counts, self.known.counts))
        return [shared, *self.smooth(profiles.bulk, profiles.detail, profiles.conditions)]

    def smooth(
        self, bulk: Floats | Tensor, detail: Floats | Tensor, conditions: Floats
    ) -> list[Tensor]:
        """All but the first kernel; they have gradients."""
        kernels = [self._matern("bulk", bulk), self._matern("detail", detail)]
        if conditions.shape[1]:
            alike = self._matern("conditions", conditions)
            kernels += [alike, alike * kernels[0]]
        return kernels

    def _matern(self, name: str, values: Floats | Tensor) -> Tensor:
        return matern(self._placed(name, values), self._points[name])

    def _placed(self, name: str, values: Floats | Tensor) -> Tensor:
        centre, spread, width = self._scales[name]
        own = values if isinstance(values, Tensor) else torch.tensor(values)
        scores = (own - torch.as_tensor(centre)) / torch.as_tensor(spread)
        return scores.clamp(-MAX_SCORE, MAX_SCORE) / width


@dataclass(frozen=True)
class GaussianProcess:
    """out(x) = offset + Σ_kernels amplitude Σ_known coefficient · kernel(x, known)

    Its outputs mean what a network's do: standard scores and logits.
    """

    likeness: Likeness
    coefficients: Tensor
    """``[known molecules, outputs]``"""
    amplitudes: Tensor
    """``[kernels, outputs]``"""
    offsets: Tensor
    """``[outputs]``"""

    def __call__(self, profiles: Profiles) -> Floats:
        """``[molecules, outputs]``"""
        out = self.offsets.repeat(profiles.rows, 1)
        for first in range(0, profiles.rows, BLOCK_ROWS):
            block = slice(first, first + BLOCK_ROWS)
            out[block] += self._weigh(self.likeness(profiles[block]), self.amplitudes)
        return out.numpy()

    def credits(
        self, one: Profiles, output: int, start: tuple[Floats, Floats]
    ) -> tuple[Floats, Floats, Floats]:
        """What an output owes to each bit of one molecule's counts, and to a unit of each of its
        bulk and detail descriptors. The latter are mean gradients on the way from ``start``
        (Sundararajan et al. 2017).
        """
        known = self.likeness.known
        own, theirs = (np.unpackbits(p.counts, axis=1, bitorder="little") for p in (one, known))
        bits = np.flatnonzero(own)
        shared = theirs[:, bits].astype(float)
        unions = len(bits) + theirs.sum(1) - shared.sum(1)
        per_bit = np.zeros(own.size)
        pulls = (self.coefficients[:, output] * self.amplitudes[0, output]).numpy()
        per_bit[bits] = (pulls / unions) @ shared

        steps = (np.arange(PATH_STEPS)[:, None] + 0.5) / PATH_STEPS
        bulk, detail = (
            torch.tensor(first + steps * (last - first), requires_grad=True)
            for first, last in zip(start, (one.bulk, one.detail), strict=True)
        )
        with torch.enable_grad():
            kernels = self.likeness.smooth(bulk, detail, one.conditions.repeat(PATH_STEPS, 0))
            along = self._weigh(kernels, self.amplitudes[1:])[:, output].mean()
        slopes = torch.autograd.grad(along, [bulk, detail])
        return per_bit, slopes[0].sum(0).numpy(), slopes[1].sum(0).numpy()

    def tensors(self) -> dict[str, Tensor]:
        known = self.likeness.known
        stored = {field.name: torch.tensor(getattr(known, field.name)) for field in fields(known)}
        return stored | {field.name: getattr(self, field.name) for field in fields(self)[1:]}

    @classmethod
    def of_tensors(cls, tensors: dict[str, Tensor]) -> Self:
        known = Profiles(*(tensors[field.name].numpy() for field in fields(Profiles)))
        return cls(Likeness(known), *(tensors[field.name] for field in fields(cls)[1:]))

    def _weigh(self, kernels: list[Tensor], amplitudes: Tensor) -> Tensor:
        parts = torch.stack([kernel @ self.coefficients for kernel in kernels])
        return (parts * amplitudes[:, None]).sum(0)
