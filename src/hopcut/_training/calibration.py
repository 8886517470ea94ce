"""From the members' outputs to one prediction and its interval, as fitted on validation rows."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from hopcut._graphs.arrays import Floats, Ints
from hopcut._training.labels import Labels
from hopcut._training.logistic import cross_entropy, fit_rescaling
from hopcut._training.targets import Target

COVERAGE = 0.9
FEWEST_ROWS = 9
"""With fewer, not even the largest error is a 90% bound on the next one."""
STIFFNESS = 4.0
"""Logits are expected to need a gain within about 0.5 of 1, and a shift within about 0.5 of 0."""


@dataclass(frozen=True)
class Opinions:
    """What the members say of some samples."""

    networks: Floats
    """``[samples, outputs, networks]``"""
    process: Floats | None
    """``[samples, outputs]``"""
    similarity: Floats | None
    """``[samples]``, to the nearest training molecule"""

    def take(self, rows: Ints | slice, outputs: slice = slice(None)) -> "Opinions":
        return Opinions(
            self.networks[rows, outputs],
            None if self.process is None else self.process[rows, outputs],
            None if self.similarity is None else self.similarity[rows],
        )

    def blend(self, share: float) -> Floats:
        """``[samples, outputs]``, with this share from the process"""
        mean: Floats = self.networks.mean(2)
        return mean if self.process is None else mean + share * (self.process - mean)

    def disagreement(self, share: float) -> Floats:
        """``[samples]``: the members' variance around the blend, in the first output."""
        blend = self.blend(share)[:, 0]
        variance: Floats = ((self.networks[:, 0] - blend[:, None]) ** 2).mean(1)
        if self.process is None:
            return variance
        return variance + share * ((self.process[:, 0] - blend) ** 2 - variance)


class Calibration(BaseModel):
    """One target's. As it stands, it takes the networks' mean and gives no interval."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    rows: int = 0
    """How many validation labels it rests on"""
    share: float = Field(default=0.0, ge=0, le=1)
    """The Gaussian process's part in the prediction"""
    gain: float = 1.0
    shift: tuple[float, ...] = (0.0,)
    disagreement: float = Field(default=0.0, ge=0)
    """The members' mean variance"""
    width: float | None = None
    """Half an interval, in standard scores for each unit of difficulty"""

    @classmethod
    def fit(cls, target: Target, opinions: Opinions, labels: Labels) -> Self:
        """``labels`` are this target's, standardised."""
        known = np.flatnonzero(labels.known)
        opinions, labels = opinions.take(known), labels[known]
        share = _share(target, opinions, labels)
        if target.task != "regression":
            if len(np.unique(labels.values)) < 2 or len(labels) < FEWEST_ROWS:
                return cls(share=share)
            gain, shift = fit_rescaling(opinions.blend(share), labels, STIFFNESS)
            return cls(rows=len(labels), share=share, gain=gain, shift=tuple(shift))
        measured = np.flatnonzero(labels.sides == 0)
        if len(measured) < FEWEST_ROWS:
            return cls(share=share)
        opinions, labels = opinions.take(measured), labels[measured]
        draft = cls(rows=len(labels), share=share, disagreement=opinions.disagreement(share).mean())
        scores = abs(labels.errors(opinions.blend(share)[:, 0])) / draft._difficulty(opinions)
        rank = math.ceil(round((len(scores) + 1) * COVERAGE, 6))
        return draft.model_copy(update={"width": float(np.sort(scores)[rank - 1])})

    def outputs(self, opinions: Opinions) -> Floats:
        """``[samples, outputs]``"""
        outputs: Floats = self.gain * opinions.blend(self.share) + np.array(self.shift)
        return outputs

    def half_widths(self, opinions: Opinions) -> Floats:
        """``[samples]``, NaN without a calibration"""
        return (math.nan if self.width is None else self.width) * self._difficulty(opinions)

    def _difficulty(self, opinions: Opinions) -> Floats:
        """Errors are larger where the members disagree, and far from the training molecules."""
        relative = opinions.disagreement(self.share) / (self.disagreement or math.inf)
        novelty = 1.0 if opinions.similarity is None else 1.5 - opinions.similarity
        difficulty: Floats = np.sqrt(1 + relative / 2) * novelty
        return difficulty


def _share(target: Target, opinions: Opinions, labels: Labels) -> float:
    """The share's posterior mean. With few rows it stays near a half, as its prior has it."""
    if opinions.process is None:
        return 0.0
    shares = np.linspace(0.01, 0.99, 50)

    def surprise(share: float) -> float:
        blend = opinions.blend(share)
        if target.task != "regression":
            return cross_entropy(blend, labels)
        # Laplace's distribution, so that one wrong label cannot decide.
        return len(labels) * math.log(labels.weights @ abs(labels.errors(blend[:, 0])) + 1e-12)

    logs = 2 * np.log(shares * (1 - shares)) - [surprise(share) for share in shares]
    return float(np.average(shares, weights=np.exp(logs - logs.max())))
