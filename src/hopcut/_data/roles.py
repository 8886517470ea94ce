"""What the user said of the columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from hopcut._training.targets import Target


@dataclass(frozen=True)
class Roles:
    smiles: str | None = None
    targets: Sequence[str] = ()
    tasks: Sequence[str] = ()
    """None, one for all targets, or one for each"""
    log_targets: Sequence[str] = ()
    extra_inputs: Sequence[str] = ()
    weight: str | None = None
    positive_classes: Sequence[str] = ()
    earlier_targets: Sequence[Target] = ()
    """Those of the model that is fine-tuned"""

    @property
    def all_targets(self) -> list[str]:
        """A log target need not be named twice."""
        named = {name.casefold() for name in self.targets}
        return [*self.targets, *(name for name in self.log_targets if name.casefold() not in named)]

    @property
    def others(self) -> list[str]:
        """The named columns that are neither molecules nor targets."""
        return [*self.extra_inputs, *filter(None, [self.weight])]


def several(names: str | Sequence[str] | None) -> list[str]:
    """An argument that takes one name or many."""
    if names is None:
        return []
    return [str(name) for name in ([names] if isinstance(names, str | int) else names)]
