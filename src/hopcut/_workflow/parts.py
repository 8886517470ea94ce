"""Which samples are for training, validation and test."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hopcut._chem.identity import identity, scaffold
from hopcut._errors import HopcutError, listing, unknown_name
from hopcut._graphs.arrays import Floats, Ints
from hopcut._training.splits import (
    PARTS,
    SIZES,
    TEST,
    TRAIN,
    VAL,
    Sizes,
    split_groups,
    split_strata,
)
from hopcut._training.targets import Target
from hopcut._workflow.samples import Key, Samples

log = logging.getLogger("hopcut")

_KEYS: dict[str, Key | None] = {"scaffold": scaffold, "random": identity, "none": None}
FEW_GRAPHS = 10
"""Fewer graphs than this are split node by node, if the targets are the nodes'."""
_SPELLINGS = {
    "train": TRAIN, "training": TRAIN, "val": VAL, "valid": VAL, "validation": VAL, "test": TEST,
}  # fmt: skip


@dataclass(frozen=True)
class Split:
    method: str
    """``scaffold``, ``random``, ``none`` or ``column``"""
    column: str | None = None
    sizes: Sizes = SIZES

    @classmethod
    def choose(
        cls,
        method: str | None,
        column: str | None,
        sizes: Sequence[float] | None,
        of_molecules: bool,
    ) -> Self:
        if sizes is not None and (column is not None or method == "none"):
            other = "--split none" if column is None else f"the split column {column!r}"
            raise HopcutError(f"--split-sizes would have no effect beside {other}")
        if column is not None:
            if method is not None:
                raise HopcutError("--split would have no effect beside --split-column")
            return cls("column", column)
        if method is not None and method not in _KEYS:
            raise unknown_name("split", method, _KEYS)
        if method == "scaffold" and not of_molecules:
            raise HopcutError("only molecules have scaffolds; graphs are split at random")
        method = method or ("scaffold" if of_molecules else "random")
        return cls(method, None, SIZES if sizes is None else _shares(np.ravel(sizes).tolist()))

    @property
    def keys(self) -> list[Key]:
        """What must be noted of each molecule while it is read."""
        key = _KEYS.get(self.method, identity)
        return [key] if key else []

    def assign(
        self, samples: Samples, targets: Sequence[Target], labels: Floats, seed: int
    ) -> Ints:
        """Each sample's part."""
        labelled = np.any(~np.isnan(labels), axis=1)
        keys = next(iter(samples.keys.values()), None)
        if self.method == "none":
            return np.full(len(labels), TRAIN)
        if self.column is not None:
            parts = _read_parts(samples, self.column)
            if keys is not None:
                _warn_of_overlap(keys, parts)
        elif keys is not None:
            parts = split_groups(keys, labelled, seed, self.sizes)
        elif samples.node_level and len(samples.graphs) >= FEW_GRAPHS:
            owners = samples.graph_of_sample
            has_label = np.bincount(owners, labelled, len(samples.graphs)) > 0
            parts = split_strata(np.where(has_label, 0, np.nan), seed, self.sizes)[owners]
        else:
            classes = [c for t, c in zip(targets, labels.T, strict=True) if t.task != "regression"]
            strata = np.nan_to_num(classes[0], nan=-1) if classes else 0
            parts = split_strata(np.where(labelled, strata, np.nan), seed, self.sizes)
        if not labelled[parts == VAL].any():
            hint = (
                "; --split random may give some"
                if self.method == "scaffold" and self.sizes[VAL]
                else ""
            )
            log.warning(
                "there are no validation %ss, so the last epoch is kept%s", samples.noun, hint
            )
        return parts


def _shares(sizes: Sequence[float]) -> Sizes:
    total = next((whole for whole in (1, 100) if math.isclose(sum(sizes), whole)), None)
    if len(sizes) != 3 or total is None or min(sizes) < 0 or not sizes[TRAIN]:
        raise HopcutError(
            "--split-sizes takes the shares of training (above 0), validation and test, "
            f"which add up to 1 or 100, not {listing(sizes)}"
        )
    return sizes[TRAIN] / total, sizes[VAL] / total, sizes[TEST] / total


def _read_parts(samples: Samples, column: str) -> Ints:
    cells = samples.cells(column)
    for sample, cell in enumerate(cells):
        if cell.casefold() not in _SPELLINGS:
            raise HopcutError(
                f"{samples.where(sample)}: the column {column!r} must say "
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
