"""What training saw of the features: types numbered for embedding tables, and values' scales."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from hopcut._graphs.arrays import Floats
from hopcut._graphs.graphs import Attributes

UNSEEN = -1


@dataclass(frozen=True)
class Vocabulary:
    columns: tuple[tuple[int, ...], ...] = ()
    """Each categorical column's types, sorted"""
    scales: tuple[tuple[float, float], ...] = ()
    """Each continuous column's centre and spread"""

    @classmethod
    def of(cls, attributes: Attributes) -> Self:
        return cls.of_blocks([attributes])

    @classmethod
    def of_blocks(cls, blocks: Iterable[Attributes]) -> Self:
        """As of the blocks joined, without joining them."""
        types, moments = [], []
        for block in blocks:
            types.append([np.unique(column) for column in block.types.T])
            moments.append([_moments(column) for column in block.values.T])
        return cls(
            tuple(tuple(np.unique(np.concatenate(c)).tolist()) for c in zip(*types, strict=True)),
            tuple(_scale(*np.transpose(column)) for column in zip(*moments, strict=True)),
        )

    @classmethod
    def plain(cls, sizes: tuple[int, ...] = (), continuous: int = 0) -> Self:
        """For types that count from 0, and values that need no scaling."""
        return cls(tuple(tuple(range(size)) for size in sizes), ((0.0, 1.0),) * continuous)

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(len(column) for column in self.columns)

    @property
    def first_size(self) -> int:
        """The number of types in the first column, which is 1 where there is no column."""
        return len(self.columns[0]) if self.columns else 1

    @property
    def continuous(self) -> int:
        return len(self.scales)

    def encode(self, attributes: Attributes) -> Attributes:
        """Replace each type by its position in its column or by ``UNSEEN``; standardise values."""
        codes = np.empty_like(attributes.types)
        for position, known in enumerate(self.columns):
            types = attributes.types[:, position]
            codes[:, position] = np.where(
                np.isin(types, known), np.searchsorted(known, types), UNSEEN
            )
        centres, spreads = np.reshape(self.scales, (-1, 2)).T
        return Attributes.of(len(codes), codes, (attributes.values - centres) / spreads)


def _moments(values: Floats) -> tuple[float, float, float, float]:
    """The count, mean and variance, and whether all are 0 or 1."""
    if not len(values):
        return 0, 0, 0, True
    is_flag = bool(np.isin(values, [0, 1]).all())
    return len(values), float(values.mean(dtype=float)), float(values.var(dtype=float)), is_flag


def _scale(counts: Floats, means: Floats, variances: Floats, flags: Floats) -> tuple[float, float]:
    # A flag is left alone: standardised, a rare one would drown all other features.
    if flags.all():
        return 0.0, 1.0
    shares = counts / counts.sum()
    mean = float(shares @ means)
    spread = float(shares @ (variances + (means - mean) ** 2)) ** 0.5
    return mean, spread if spread > 1e-12 * abs(mean) else 1.0
