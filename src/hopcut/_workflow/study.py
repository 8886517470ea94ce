"""Data made ready to learn from: samples, labels and parts."""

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
from hopcut._io.graph_set import GraphSet
from hopcut._io.table import Table
from hopcut._settings.network import NetworkSettings
from hopcut._settings.training import TrainingSettings
from hopcut._training.splits import TEST, TRAIN, VAL
from hopcut._training.targets import Target
from hopcut._workflow.description import Description
from hopcut._workflow.labels import read_labels
from hopcut._workflow.parts import Split
from hopcut._workflow.samples import Samples
from hopcut._workflow.sources import find_smiles_column
from hopcut._workflow.tasks import choose_targets, is_node_level

log = logging.getLogger("hopcut")


@dataclass(frozen=True)
class Study:
    samples: Samples
    targets: list[Target]
    labels: Floats
    """``[samples, targets]``"""
    split: Split
    parts: Ints
    """``[samples]``"""

    @classmethod
    def of(
        cls,
        opened: Table | GraphSet,
        smiles_column: str | None,
        targets: Sequence[str],
        tasks: Sequence[str],
        method: str | None,
        split_column: str | None,
        sizes: Sequence[float] | None,
        seed: int,
        progress: bool,
    ) -> Self:
        if isinstance(opened, Table):
            split = Split.choose(method, split_column, sizes, of_molecules=True)
            column = find_smiles_column(opened, smiles_column)
            # A misspelt column is reported before the molecules are read, which can take minutes.
            for name in [*targets, *filter(None, [split.column])]:
                opened.find(name)
            samples = Samples.of_molecules(opened, column, progress, split.keys)
            if not len(samples.graphs):
                raise HopcutError(f"{opened.source} has no readable molecule in {column!r}")
        else:
            own = None if method else opened.split_column
            split = Split.choose(method, split_column or own, sizes, of_molecules=False)
            samples = Samples.of_graphs(opened, is_node_level(opened, targets))
        chosen = choose_targets(samples, targets, tasks, split.column)
        labels = read_labels(samples, chosen)
        return cls(samples, chosen, labels, split, split.assign(samples, chosen, labels, seed))

    def announce(self) -> None:
        train, val, test = (len(self.labelled(part)) for part in (TRAIN, VAL, TEST))
        log.info(
            "%d %ss for training, %d for validation and %d for testing (split: %s)",
            train, self.samples.noun, val, test, self.split.method,
        )  # fmt: skip

    def labelled(self, part: int) -> Ints:
        """The samples of a part that have any label."""
        return np.flatnonzero((self.parts == part) & ~np.isnan(self.labels).all(1))

    def describe(self, network: NetworkSettings, training: TrainingSettings) -> Description:
        """The model to be trained. Scaling and vocabularies come from the training part alone."""
        graphs, train = self.samples.graphs, self.labelled(TRAIN)
        columns = list(zip(self.targets, self.labels[train].T, strict=True))
        for target, labels in columns:
            if np.isnan(labels).all():
                raise HopcutError(f"{target.name!r} has no label in the training part")
        seen = graphs.take(graphs.select(np.unique(self.samples.graph_of_sample[train])))
        return Description(
            network=network,
            training=training,
            targets=tuple(target.scaled_to(labels) for target, labels in columns),
            nodes=Vocabulary.of(seen.nodes),
            edges=Vocabulary.of(seen.edges),
            node_level=self.samples.node_level,
            smiles_column=self.samples.smiles_column,
            rdkit_version=RDKIT_VERSION,
            split=self.split.method,
            data_digest=self._digest(),
        )

    @property
    def parts_to_write(self) -> Ints | None:
        """The parts, unless the table says them already in a column ``split``."""
        column = self.split.column
        return None if column and self.samples.table.find(column) == "split" else self.parts

    def _digest(self) -> str:
        graphs, digest = self.samples.graphs, hashlib.sha256()
        for array in (
            graphs.node_starts, graphs.edge_starts, graphs.neighbours, graphs.nodes.types,
            graphs.edges.types, graphs.nodes.values, graphs.edges.values, self.labels, self.parts,
        ):  # fmt: skip
            digest.update(array.tobytes())
        return digest.hexdigest()
