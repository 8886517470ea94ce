"""A target's classes, and which of two is the positive one."""

import logging
import re
from collections import Counter
from collections.abc import Sequence

from hopcut._data.labels import class_name
from hopcut._errors import HopcutError, unknown_name
from hopcut._training.targets import Target

log = logging.getLogger("hopcut")

_NEGATION = r"(in|im|un|non|not|no)[ _-]?"
_NEGATIVE = re.compile(
    r"(no|not)([ _-].*)?|non.*|inact.*|f|false|n|i|neg.*|low|weak|miss|decoy|fail.*|.*-"
)


def distinct_classes(cells: list[str]) -> list[str]:
    """The distinct labels, each in its commonest letter case."""
    counts = Counter(map(class_name, cells))
    ranked = sorted(counts, key=lambda name: (counts[name], name))
    return list({name.casefold(): name for name in ranked}.values())


def is_more_negative(label: str, other: str) -> bool:
    """A prefix counts only before the other label: "inhibitor" is no negation."""

    def negativity(a: str, b: str) -> tuple[bool, bool]:
        return bool(re.fullmatch(_NEGATION + re.escape(b), a)), bool(_NEGATIVE.fullmatch(a))

    label, other = label.casefold(), other.casefold()
    return negativity(label, other) > negativity(other, label)


def with_positive(
    targets: list[Target], chosen: Sequence[str], earlier: Sequence[Target]
) -> list[Target]:
    """The user's choice counts first, and then that of the model that is fine-tuned."""
    before = {(t.name.casefold(), t.classes[1].casefold()) for t in earlier if t.task == "binary"}
    wanted = {class_name(name.strip()).casefold() for name in chosen}
    binary = [name for target in targets if target.task == "binary" for name in target.classes]
    if unknown := sorted(wanted - {*map(str.casefold, binary)}):
        raise unknown_name("class of a binary target", unknown[0], binary)
    for at, target in enumerate(targets):
        if target.task != "binary":
            continue
        rank = {
            c: (c.casefold() in wanted, (target.name.casefold(), c.casefold()) in before)
            for c in target.classes
        }
        classes = sorted(rank, key=rank.__getitem__)
        if classes[0].casefold() in wanted:
            raise HopcutError(f"only one class of {target.name!r} can be the positive one")
        log.info("%r is binary; its positive class is %r", target.name, classes[1])
        targets[at] = target.model_copy(update={"classes": tuple(classes)})
    return targets
