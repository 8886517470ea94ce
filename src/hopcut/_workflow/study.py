"""A table made ready to learn from: molecules, labels and parts."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hopcut._chem.features import RDKIT_VERSION
from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Floats, Ints
from hopcut._graphs.vocabulary import Vocabulary
from hopcut._io.table import Table
from hopcut._settings.network import NetworkSettings
from hopcut._settings.training import TrainingSettings
from hopcut._training.splits import TEST, TRAIN, VAL
from hopcut._training.targets import Target
from hopcut._workflow.description import Description
from hopcut._workflow.labels import read_labels
from hopcut._workflow.molecules import Molecules
from hopcut._workflow.parts import Split
from hopcut._workflow.tasks import choose_targets

log = logging.getLogger("hopcut")


@dataclass(frozen=True)
class Study:
    molecules: Molecules
    targets: list[Target]
    labels: Floats
    """``[graphs, targets]``"""
    split: Split
    parts: Ints
    """``[graphs]``"""

    @classmethod
    def of(
        cls,
        table: Table,
        smiles_column: str,
        targets: Sequence[str],
        tasks: Sequence[str],
        split: Split,
        seed: int,
        progress: bool,
    ) -> Self:
        # A misspelt column is reported before the molecules are read, which can take minutes.
        for name in [*targets, *filter(None, [split.column])]:
            table.find(name)
        molecules = Molecules.read(table, smiles_column, progress, split.keys)
        if not len(molecules.graphs):
            raise HopcutError(f"{table.source} has no readable molecule in {smiles_column!r}")
        chosen = choose_targets(molecules, targets, tasks, split.column)
        labels = read_labels(molecules, chosen)
        parts = split.assign(molecules, ~np.isnan(labels).all(1), seed)
        study = cls(molecules, chosen, labels, split, parts)
        log.info(
            "%d molecules for training, %d for validation and %d for testing (split: %s)",
            *(len(study.labelled(part)) for part in (TRAIN, VAL, TEST)), split.method,
        )  # fmt: skip
        return study

    def labelled(self, part: int) -> Ints:
        """The graphs of a part that have any label."""
        return np.flatnonzero((self.parts == part) & ~np.isnan(self.labels).all(1))

    def describe(self, network: NetworkSettings, training: TrainingSettings) -> Description:
        """The model to be trained. Its scaling and vocabularies come from the training part alone."""
        graphs, train = self.molecules.graphs, self.labelled(TRAIN)
        columns = list(zip(self.targets, self.labels[train].T, strict=True))
        for target, labels in columns:
            if np.isnan(labels).all():
                raise HopcutError(f"{target.name!r} has no label in the training part")
        seen = graphs.take(graphs.select(train))
        return Description(
            network=network,
            training=training,
            targets=tuple(target.scaled_to(labels) for target, labels in columns),
            nodes=Vocabulary.of(seen.nodes),
            edges=Vocabulary.of(seen.edges),
            smiles_column=self.molecules.smiles_column,
            rdkit_version=RDKIT_VERSION,
            split=self.split.method,
            data_digest=self._digest(),
        )

    @property
    def parts_to_write(self) -> Ints | None:
        """The parts, unless the table says them already in a column ``split``."""
        column = self.split.column
        return None if column and self.molecules.table.find(column) == "split" else self.parts

    def _digest(self) -> str:
        graphs, digest = self.molecules.graphs, hashlib.sha256()
        for array in (
            graphs.node_starts, graphs.edge_starts, graphs.neighbours, graphs.nodes.types,
            graphs.edges.types, self.labels, self.parts,
        ):  # fmt: skip
            digest.update(array.tobytes())
        return digest.hexdigest()
