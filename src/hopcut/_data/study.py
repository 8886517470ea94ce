"""Data made ready to learn from: samples, labels and parts."""

import hashlib
import logging
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hopcut._data.extra_inputs import with_extra_inputs
from hopcut._data.hints import warn_of_slips
from hopcut._data.labels import read_labels, read_numbers, with_row_weights
from hopcut._data.parts import assign_parts
from hopcut._data.roles import Roles
from hopcut._data.samples import Samples
from hopcut._data.sources import find_smiles_column
from hopcut._data.split import Split
from hopcut._data.tasks import choose_targets, is_node_level
from hopcut._errors import HopcutError, listing
from hopcut._graphs.arrays import Ints
from hopcut._io.graph_set import GraphSet
from hopcut._io.table import Table
from hopcut._settings.molecules import MoleculeSettings
from hopcut._training.labels import Labels, class_balance
from hopcut._training.splits import TEST, TRAIN, VAL
from hopcut._training.targets import Target

log = logging.getLogger("hopcut")


@dataclass(frozen=True)
class Study:
    samples: Samples
    targets: list[Target]
    extra_inputs: list[str]
    labels: Labels
    split: Split
    parts: Ints
    """``[samples]``"""
    folds: list["Study"]
    """The same data with the parts of each fold"""

    @classmethod
    def of(
        cls,
        opened: Table | GraphSet,
        roles: Roles,
        split: Split,
        molecules: MoleculeSettings,
        seed: int,
        progress: bool,
    ) -> Self:
        others = [*roles.others, *filter(None, [split.column])]
        if isinstance(opened, Table):
            column = find_smiles_column(opened, roles.smiles)
            # A misspelt column is reported before the molecules are read, which can take minutes.
            for name in [*roles.all_targets, *others]:
                opened.find(name)
            samples = Samples.of_molecules(
                opened, column, molecules, progress, split.keys, may_store=True
            )
            if not len(samples):
                raise HopcutError(f"{opened.source} has no readable molecule in {column!r}")
        else:
            samples = Samples.of_graphs(opened, is_node_level(opened, roles.all_targets))
        extra_inputs = [samples.table.find(name) for name in roles.extra_inputs]
        for name in extra_inputs:
            numbers = read_numbers(samples, name)
            if len(np.unique(numbers[~np.isnan(numbers)])) < 2:
                raise HopcutError(f"the extra input {name!r} never varies, so it can teach nothing")
        samples = with_extra_inputs(samples, extra_inputs)
        targets = choose_targets(samples, roles, others)
        labels = with_row_weights(read_labels(samples, targets), samples, roles.weight)
        parts, folds = assign_parts(split, samples, targets, labels, seed)
        whole = cls(samples, targets, extra_inputs, labels, split, parts, [])
        return replace(whole, folds=[replace(whole, parts=parts) for parts in folds])

    def announce(self) -> None:
        warn_of_slips(self.samples, self.targets, self.labels)
        train, val, test = (len(self.labelled(part)) for part in (TRAIN, VAL, TEST))
        if logged := [target.name for target in self.targets if target.log]:
            log.info("the errors of %s will be in log10 units", listing(logged))
        if self.folds:
            log.info("%d folds are scored first, and then the model is trained", len(self.folds))
        log.info(
            "%d %ss for training, %d for validation and %s for testing (split: %s)",
            train, self.samples.noun, val,
            "the folds" if self.folds else "the test file" if self.split.test_file else test,
            self.split.method,
        )  # fmt: skip

    def labelled(self, part: int) -> Ints:
        """The samples of a part that have any label."""
        return np.flatnonzero((self.parts == part) & self.labels.known.any(1))

    def scaled_targets(self) -> tuple[Target, ...]:
        """With the training part's mean and spread."""
        train, scaled = self.labels[self.labelled(TRAIN)], []
        for at, target in enumerate(self.targets):
            if not train.known[:, at].any():
                raise HopcutError(f"{target.name!r} has no label in the training part")
            seen = set(train.values[:, at])
            if absent := [name for number, name in enumerate(target.classes) if number not in seen]:
                log.warning("%r has no %s in the training part", target.name, listing(absent, "or"))
            scaled.append(target.scaled_to(train[:, at].tempered))
        return tuple(scaled)

    def weighted(self, balance: bool) -> Labels:
        """The labels, with weights whose mean over each target's training labels is 1."""
        labels, train = self.labels, self.labelled(TRAIN)
        weights = labels.weights.astype(float)
        for at, target in enumerate(self.targets):
            if balance and target.task != "regression":
                weights[:, at] *= class_balance(labels.values[:, at], weights[:, at], train)
        weights /= np.average(weights[train], 0, labels.known[train])
        return replace(labels, weights=weights)

    @property
    def has_split_column(self) -> bool:
        """Whether the table says the parts already, in a column ``split``."""
        split = self.split
        return split.method == "column" and self.samples.table.find(str(split.column)) == "split"

    def digest(self) -> str:
        return digest(self.samples, self.labels, self.parts, *(fold.parts for fold in self.folds))


def digest(samples: Samples, labels: Labels, *more: Ints) -> str:
    found = hashlib.sha256(samples.graphs.digest().encode())
    for array in (labels.values, labels.sides, labels.weights, *more):
        found.update(array.tobytes())
    return found.hexdigest()
