"""The categorical values that training saw, numbered for embedding tables."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hopcut._graphs.graphs import Attributes

UNSEEN = -1


@dataclass(frozen=True)
class Vocabulary:
    """For each categorical column its values, sorted; and the number of continuous columns."""

    columns: tuple[tuple[int, ...], ...] = ()
    continuous: int = 0

    @classmethod
    def of(cls, attributes: Attributes) -> Self:
        columns = tuple(tuple(np.unique(column).tolist()) for column in attributes.types.T)
        return cls(columns, attributes.values.shape[1])

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(len(column) for column in self.columns)

    @property
    def first_size(self) -> int:
        """The number of types in the first column, which is 1 where there is no column."""
        return len(self.columns[0]) if self.columns else 1

    def encode(self, attributes: Attributes) -> Attributes:
        """Replace each value by its position in its column, or by ``UNSEEN``."""
        codes = np.empty_like(attributes.types)
        for position, known in enumerate(self.columns):
            values = attributes.types[:, position]
            codes[:, position] = np.where(
                np.isin(values, known), np.searchsorted(known, values), UNSEEN
            )
        return replace(attributes, types=codes)
