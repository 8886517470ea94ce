"""Any iterable, so many items at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def in_batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """At least one batch, even if it is empty."""
    rest = iter(items)
    yield list(islice(rest, size))
    yield from iter(lambda: list(islice(rest, size)), [])
