"""Which molecules are for training, validation and test."""

import logging
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hopcut._chem.identity import identity, scaffold
from hopcut._errors import HopcutError, listing, unknown_name
from hopcut._graphs.arrays import Ints
from hopcut._training.splits import PARTS, TEST, TRAIN, VAL, split_groups
from hopcut._workflow.molecules import Key, Molecules

log = logging.getLogger("hopcut")

_KEYS: dict[str, Key | None] = {"scaffold": scaffold, "random": identity, "none": None}
_SPELLINGS = {
    "train": TRAIN, "training": TRAIN, "val": VAL, "valid": VAL, "validation": VAL, "test": TEST,
}  # fmt: skip


@dataclass(frozen=True)
class Split:
    method: str
    """``scaffold``, ``random``, ``none`` or ``column``"""
    column: str | None = None

    @classmethod
    def choose(cls, method: str | None, column: str | None) -> Self:
        if column is not None:
            if method is not None:
                raise HopcutError("--split would have no effect beside --split-column")
            return cls("column", column)
        if method is not None and method not in _KEYS:
            raise unknown_name("split", method, _KEYS)
        return cls(method or "scaffold")

    @property
    def keys(self) -> list[Key]:
        """What must be noted of each molecule while it is read."""
        key = _KEYS.get(self.method, identity)
        return [key] if key else []

    def assign(self, molecules: Molecules, labelled: NDArray[np.bool_], seed: int) -> Ints:
        """Each graph's part."""
        if self.method == "none":
            return np.full(len(labelled), TRAIN)
        (keys,) = molecules.keys.values()
        if self.column is None:
            parts = split_groups(keys, labelled, seed)
        else:
            parts = _read_parts(molecules, self.column)
            _warn_of_overlap(keys, parts)
        if not labelled[parts == VAL].any():
            hint = "; --split random may give some" if self.method == "scaffold" else ""
            log.warning("there are no validation molecules, so the last epoch is kept%s", hint)
        return parts


def _read_parts(molecules: Molecules, column: str) -> Ints:
    cells = molecules.cells(column)
    for graph, cell in enumerate(cells):
        if cell.casefold() not in _SPELLINGS:
            raise HopcutError(
                f"{molecules.where(graph)}: the column {column!r} must say "
                f"{listing(PARTS, 'or')}, not {cell!r}"
            )
    return np.array([_SPELLINGS[cell.casefold()] for cell in cells])


def _warn_of_overlap(identities: list[str], parts: Ints) -> None:
    trained = {key for key, part in zip(identities, parts, strict=True) if part == TRAIN}
    seen = np.array([key in trained for key in identities])
    for part in (VAL, TEST):
        if count := int(seen[parts == part].sum()):
            log.warning(
                "%d of the %s molecules are also in the training part, which flatters their score",
                count, PARTS[part],
            )  # fmt: skip
