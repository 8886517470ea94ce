"""What training saw of the features: types numbered for embedding tables, and values' scales."""

from dataclasses import dataclass
from typing import Self

import numpy as np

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
        columns = tuple(tuple(np.unique(column).tolist()) for column in attributes.types.T)
        # A flag is left alone: standardised, a rare one would drown all other features.
        scales = tuple(
            (0.0, 1.0)
            if np.isin(column, [0, 1]).all()
            else (float(column.mean(dtype=float)), float(column.std(dtype=float)) or 1.0)
            for column in attributes.values.T
        )
        return cls(columns, scales)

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
