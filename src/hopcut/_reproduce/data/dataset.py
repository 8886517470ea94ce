"""A benchmark's graphs, labels and splits."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Floats, Ints
from hopcut._graphs.graphs import Graphs
from hopcut._training.splits import PARTS, TRAIN, deal_folds, split_strata
from hopcut._training.targets import Target, Task

FOLDS = 10


class Split(NamedTuple):
    """Samples: graphs, or at node level nodes."""

    train: Ints
    val: Ints
    test: Ints

    @classmethod
    def of(cls, parts: Ints) -> Self:
        return cls(*(np.flatnonzero(parts == part) for part in range(len(PARTS))))


@dataclass(frozen=True)
class Dataset:
    graphs: Graphs
    values: Floats
    """``[samples, targets]``, NaN where a label is missing"""
    targets: tuple[Target, ...]
    splits: Sequence[Split] = ()
    node_level: bool = False

    @classmethod
    def of_classes(cls, graphs: Graphs, labels: ArrayLike, splits: Sequence[Split] = ()) -> Self:
        names, numbers = np.unique(labels, return_inverse=True)
        target = Target(name="class", task="multiclass", classes=tuple(map(str, names)))
        return cls(graphs, numbers.reshape(-1, 1).astype(float), (target,), splits)

    @classmethod
    def of_columns(
        cls, graphs: Graphs, values: ArrayLike, names: Sequence[str], task: Task, parts: Ints
    ) -> Self:
        classes = ("0", "1") if task == "binary" else ()
        targets = tuple(Target(name=name, task=task, classes=classes) for name in names)
        matrix = np.asarray(values, float).reshape(-1, len(names))
        return cls(graphs, matrix, targets, [Split.of(parts)])

    def only(self, name: str) -> Self:
        at = [target.name for target in self.targets].index(name)
        return replace(self, values=self.values[:, [at]], targets=(self.targets[at],))

    def in_folds(self, tests: Sequence[Ints] | None = None) -> Self:
        """Stratified folds unless given. A stratified tenth of each training part validates."""
        classes, everything = self.values[:, 0], np.arange(len(self.values))
        if tests is None:
            fold_of = deal_folds(everything.tolist(), classes, 0, FOLDS)
            tests = [np.flatnonzero(fold_of == fold) for fold in range(FOLDS)]
        splits = []
        for fold, test in enumerate(tests):
            rest = np.setdiff1d(everything, test)
            trains = split_strata(classes[rest], fold, (0.9, 0.1, 0)) == TRAIN
            splits.append(Split(rest[trains], rest[~trains], test))
        return replace(self, splits=splits)

    def check(self) -> None:
        if not all(len(split.train) and len(split.test) for split in self.splits):
            raise HopcutError("a training or test part is empty")
        tested = [sample for split in self.splits for sample in split.test.tolist()]
        if len(set(tested)) < len(tested):
            raise HopcutError("the test folds overlap")

    def digest(self) -> str:
        found = hashlib.sha256(self.graphs.digest().encode())
        for array in (self.values, *(part for split in self.splits for part in split)):
            found.update(array.tobytes())
        return found.hexdigest()[:16]


def relabelled(graphs: Graphs, chosen: Ints, generator: np.random.Generator) -> Graphs:
    """Copies of some graphs without features, each with its nodes in a random order."""
    copies = graphs.take(graphs.select(chosen))
    new = np.lexsort([generator.random(copies.node_count), copies.graph_of_node])
    ends = np.stack([new[copies.targets], new[copies.neighbours]], axis=1)
    return Graphs.from_edges(np.diff(copies.node_starts), ends)
