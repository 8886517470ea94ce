"""Predictions with their intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hopcut._graphs.arrays import Floats, Ints
from hopcut._training.calibration import Calibration, Opinions
from hopcut._training.targets import Target, output_spans


@dataclass(frozen=True)
class Forecast:
    """On the scale of the labels, so a log target's numbers are logarithms."""

    values: list[Floats]
    """For each target, as ``Target.decode`` gives them"""
    margins: Floats
    """``[samples, targets]``: half of each interval, NaN where there is none"""
    similarity: Floats | None

    @classmethod
    def of(
        cls, targets: Sequence[Target], calibrations: Sequence[Calibration], opinions: Opinions
    ) -> Self:
        values, margins = [], []
        for target, fitted, span in zip(targets, calibrations, output_spans(targets), strict=True):
            own = opinions.take(slice(None), span)
            values.append(target.decode(fitted.outputs(own)))
            margins.append(fitted.half_widths(own) * target.scale)
        return cls(values, np.column_stack(margins), opinions.similarity)

    @classmethod
    def joined(cls, parts: Sequence["Forecast"]) -> Self:
        similarities = [part.similarity for part in parts if part.similarity is not None]
        return cls(
            [np.concatenate(each) for each in zip(*(part.values for part in parts), strict=True)],
            np.concatenate([part.margins for part in parts]),
            np.concatenate(similarities) if similarities else None,
        )

    def __getitem__(self, rows: Ints | slice) -> "Forecast":
        similarity = None if self.similarity is None else self.similarity[rows]
        return Forecast([values[rows] for values in self.values], self.margins[rows], similarity)

    def covers(self, target: int, truth: Floats) -> Floats:
        """``[samples]``: 1 inside the interval, 0 outside, and NaN if either is missing."""
        return np.heaviside(self.margins[:, target] - abs(self.values[target] - truth), 1)
