"""Progress bars, on standard error."""

import sys
from collections.abc import Iterable
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress_bar(
    items: Iterable[Item], what: str, unit: str, shown: bool, **options: Any
) -> "tqdm[Item]":
    """A bar for work that takes over a second. A log file gets an update every ten seconds."""
    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(items, what, unit=unit, disable=not shown, delay=1, mininterval=interval, **options)


def show_losses(bar: "tqdm[Any]", train_loss: float, val_loss: float | None) -> None:
    validation = {} if val_loss is None else {"val_loss": val_loss}
    bar.set_postfix({"train_loss": train_loss} | validation, refresh=False)
