"""Which columns are the targets, and what kind of task each is."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from typing import get_args

import numpy as np

from hopcut._data.classes import distinct_classes, is_more_negative, with_positive
from hopcut._data.labels import class_name, is_label, read_numbers
from hopcut._data.roles import Roles
from hopcut._data.samples import Samples
from hopcut._errors import HopcutError, listing, unknown_name
from hopcut._io.graph_set import GraphSet
from hopcut._io.numbers import is_number, split_bound
from hopcut._io.table import Table
from hopcut._training.splits import PARTS
from hopcut._training.targets import Target, Task

log = logging.getLogger("hopcut")

MAX_CLASSES = 1000
MAX_INFERRED_CLASSES = 20

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(c?id|idx|index|no|nr|num|number|row|unnamed)($|[\W_]))|I[Dd]$|^#?$"
)
_Y_NAME = re.compile(r"(node_)?y(_\d+)?")


def choose_targets(samples: Samples, roles: Roles, others: Sequence[str]) -> list[Target]:
    """``others`` are the columns that have another role."""
    table, tasks = samples.table, roles.tasks
    reserved = [*samples.input_columns, *map(table.find, others)]
    names = [*map(table.find, roles.all_targets)] or _default_targets(samples, reserved)
    for name, count in Counter([*reserved, *names]).items():
        if count > 1:
            raise HopcutError(f"the column {name!r} is used twice; each can have only one role")
    if len(tasks) == len(roles.targets) > 0:
        tasks = [*tasks, *[""] * (len(names) - len(tasks))]
    if len(tasks) not in {0, 1, len(names)}:
        raise HopcutError(f"give --task once, or once for each of the {len(names)} targets")
    for task in filter(None, tasks):
        if task not in get_args(Task):
            raise unknown_name("task", task, get_args(Task))
    each = [*tasks] * len(names) if len(tasks) == 1 else tasks or [""] * len(names)
    logged = {table.find(name) for name in roles.log_targets}
    before = {target.name.casefold() for target in roles.earlier_targets if target.log}
    for name, task in zip(names, each, strict=True):
        is_quantity = task in {"", "regression"}
        if name in logged and not is_quantity:
            raise HopcutError(
                f"{name!r} is a log target, so its task cannot be {task}; "
                f"the tasks are for {listing(names)}, in this order"
            )
        if is_quantity and name.casefold() in before:
            logged.add(name)
    targets = [
        _target(samples, name, "regression" if name in logged else task).model_copy(
            update={"log": name in logged}
        )
        for name, task in zip(names, each, strict=True)
    ]
    return with_positive(targets, roles.positive_classes, roles.earlier_targets)


def is_node_level(found: GraphSet, names: Sequence[str]) -> bool:
    """Whether the targets, named or not, are columns of the nodes."""
    graphs, nodes = Table(found.per_graph), Table(found.per_node)
    if not names:
        return not any(map(_Y_NAME.fullmatch, graphs.names)) and bool(nodes.names)
    for name in names:
        if not graphs.matches(name) and not nodes.matches(name):
            missing = unknown_name("column", name, [*graphs.names, *nodes.names])
            raise HopcutError(f"{found.source} has {missing}")
    levels = {not graphs.matches(name) for name in names}
    if len(levels) > 1:
        raise HopcutError("one model predicts either for graphs or for nodes, not for both")
    return levels.pop()


def _default_targets(samples: Samples, reserved: list[str]) -> list[str]:
    if samples.smiles_column is None and (ys := [*filter(_Y_NAME.fullmatch, samples.table.names)]):
        return ys
    return [_only_candidate(samples, reserved)]


def _only_candidate(samples: Samples, reserved: list[str]) -> str:
    table = samples.table
    labels = {name: _labels(samples, name) for name in table.names if name not in reserved}
    found = [name for name, cells in labels.items() if _is_numeric(cells) or _is_classes(cells)]
    if len(found) == 1 and not _is_identifier(found[0], labels[found[0]]):
        log.info("the target is %r, the only column of measurements", found[0])
        return found[0]
    if found:
        raise HopcutError(f"say what to predict with --target; the candidates are {listing(found)}")
    raise HopcutError(
        f"{table.source} has no column of measurements among {listing(table.names)}; "
        "name one with --target"
    )


def _labels(samples: Samples, column: str) -> list[str]:
    cells = samples.cells(column)
    signs = ["+"] if "+" in cells else []
    return [cell for cell in cells if is_label(cell, signs)]


def _is_numeric(cells: list[str]) -> bool:
    return bool(cells) and 2 * sum(is_number(split_bound(cell)[1]) for cell in cells) >= len(cells)


def _is_classes(cells: list[str]) -> bool:
    classes = {name.casefold() for name in distinct_classes(cells)}
    return 2 <= len(classes) <= min(MAX_INFERRED_CLASSES, len(cells) / 2) and not classes <= {
        *PARTS
    }


def _is_identifier(name: str, cells: list[str]) -> bool:
    counts_up = len(cells) > 2 and all(cell.isdecimal() for cell in cells)
    counts_up = counts_up and bool(np.median(np.diff([float(cell) for cell in cells])) == 1)
    return bool(_ID_NAME.search(name)) or (counts_up and len(set(cells)) == len(cells))


def _target(samples: Samples, name: str, task: str) -> Target:
    cells = _labels(samples, name)
    if not cells:
        raise HopcutError(f"the column {name!r} has no label beside a readable {samples.noun}")
    classes = distinct_classes(cells)
    if not task and samples.y_is_class and name == "y":
        task = "multiclass" if len(classes) > 2 else "binary"
    task = task or _infer_task(name, cells, classes)
    if task == "regression":
        return Target(name=name, task="regression")
    if _is_numeric(cells) and not any(split_bound(cell)[0] for cell in cells):
        value_of = dict(
            zip(map(class_name, samples.cells(name)), read_numbers(samples, name), strict=True)
        )
        classes.sort(key=value_of.__getitem__)
    else:
        classes.sort(key=str.casefold)
        if task == "binary" and len(classes) == 2 and is_more_negative(*classes[::-1]):
            classes.reverse()
    most = 2 if task == "binary" else MAX_CLASSES
    if not 2 <= len(classes) <= most:
        raise HopcutError(
            f"a {task} target has {'2' if most == 2 else f'2 to {most}'} classes, "
            f"but {name!r} has {len(classes)}: {listing(classes, most=8)}"
        )
    if task == "multiclass":
        log.info("%r has the classes %s", name, listing(classes))
        return Target(name=name, task="multiclass", classes=tuple(classes))
    return Target(name=name, task="binary", classes=tuple(classes))


def _infer_task(name: str, cells: list[str], classes: list[str]) -> str:
    if not _is_numeric(cells):
        if len(classes) > 2 and not _is_classes(cells):
            raise HopcutError(
                f"the column {name!r} holds {len(classes)} different texts, such as {cells[0]!r}; "
                "write plain numbers, or give --task multiclass if these are classes"
            )
        return "multiclass" if len(classes) > 2 else "binary"
    if all(split_bound(cell)[0] for cell in cells):
        raise HopcutError(
            f"the column {name!r} holds only bounds; say with --task whether they are classes"
        )
    if not all(label.lstrip("-").isdecimal() for label in classes):
        return "regression"
    if len(classes) == 2 and (len(cells) > 2 or set(classes) == {"0", "1"}):
        return "binary"
    if len(classes) > 2 and _is_classes(cells):
        log.warning(
            "%r has only %d values and is taken as a quantity; if they are classes, "
            "give --task multiclass", name, len(classes),
        )  # fmt: skip
    return "regression"
