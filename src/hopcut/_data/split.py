"""How the user wants the data divided."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Self

import numpy as np

from hopcut._chem.identity import identity, scaffold
from hopcut._chem.molecules import Key
from hopcut._errors import HopcutError, listing, unknown_name
from hopcut._training.splits import SIZES, TEST, TRAIN, VAL, Sizes

METHODS = ("scaffold", "random", "stratified", "date", "none")
MAX_FOLDS = 100
WITHOUT_TEST: Sizes = 0.9, 0.1, 0.0


@dataclass(frozen=True)
class Split:
    method: str
    """One of ``METHODS``, or ``column``"""
    column: str | None
    """Of the parts, or of the dates"""
    sizes: Sizes
    date_format: str | None
    folds: int
    """0 without cross-validation"""
    test_file: bool

    @classmethod
    def choose(
        cls,
        of_molecules: bool,
        method: str | None = None,
        column: str | None = None,
        sizes: Sequence[float] | None = None,
        date_column: str | None = None,
        date_format: str | None = None,
        folds: int | None = None,
        test_file: bool = False,
    ) -> Self:
        method = _method(of_molecules, method, column, date_column)
        given = f"the split column {column!r}" if method == "column" else f"--split {method}"
        if sizes is not None and method in {"column", "none"}:
            raise HopcutError(f"--split-sizes would have no effect beside {given}")
        if date_format is not None and method != "date":
            raise HopcutError("--date-format would have no effect without --date-column")
        if folds is not None:
            if not isinstance(folds, Integral) or not 2 <= folds <= MAX_FOLDS:
                raise HopcutError(f"--folds must be from 2 to {MAX_FOLDS}, not {folds}")
            if test_file or method in {"column", "none", "date"}:
                other = "--test-file" if test_file else given
                raise HopcutError(f"--folds makes its own test parts, so it cannot go with {other}")
        tester = "--folds" if folds else "--test-file" if test_file else None
        shares = (WITHOUT_TEST if tester else SIZES) if sizes is None else _shares(sizes)
        if tester and shares[TEST]:
            raise HopcutError(f"{tester} gives the test part, so its share must be 0")
        return cls(method, column or date_column, shares, date_format, folds or 0, test_file)

    @property
    def keys(self) -> list[Key]:
        """What must be noted of each molecule while it is read. The last one forms the groups."""
        return [identity, scaffold] if self.method == "scaffold" else [identity]


def _method(of_molecules: bool, method: str | None, column: str | None, dates: str | None) -> str:
    if method is not None and method not in METHODS:
        raise unknown_name("split", method, METHODS)
    if column is not None:
        if method is not None or dates is not None:
            option = "--date-column" if method is None else "--split"
            raise HopcutError(f"{option} would have no effect beside --split-column")
        return "column"
    if dates is not None:
        if method not in {None, "date"}:
            raise HopcutError(f"--date-column would have no effect beside --split {method}")
        return "date"
    if method == "date":
        raise HopcutError("--split date needs the dates: name their column with --date-column")
    if method == "scaffold" and not of_molecules:
        raise HopcutError("only molecules have scaffolds; graphs are split at random")
    return method or ("scaffold" if of_molecules else "random")


def _shares(given: Sequence[float]) -> Sizes:
    sizes = np.ravel(given).tolist()
    if not all(isinstance(size, Real) for size in sizes):
        raise HopcutError(f"--split-sizes takes three numbers, not {given!r}")
    total = next((whole for whole in (1, 100) if math.isclose(sum(sizes), whole)), None)
    if len(sizes) != 3 or total is None or min(sizes) < 0 or not sizes[TRAIN]:
        raise HopcutError(
            "--split-sizes takes the shares of training (above 0), validation and test, "
            f"which add up to 1 or 100, not {listing(sizes)}"
        )
    return sizes[TRAIN] / total, sizes[VAL] / total, sizes[TEST] / total
