"""From a user's choices and the data to the description of the model to be trained."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from hopcut._chem.features import RDKIT_VERSION
from hopcut._data.extra_inputs import extra_values
from hopcut._data.sizes import affordable
from hopcut._data.stored import BLOCK_GRAPHS
from hopcut._data.study import Study
from hopcut._errors import HopcutError
from hopcut._graphs.vocabulary import Vocabulary
from hopcut._model.description import Description
from hopcut._settings import defaults
from hopcut._settings.choices import Settings, check_needed, choose_settings
from hopcut._training.process_fit import MAX_ROWS
from hopcut._training.splits import TRAIN
from hopcut._workflow.fine_tuning import Start

log = logging.getLogger("hopcut")


@dataclass(frozen=True)
class Plan:
    chosen: Mapping[str, Any]
    of_molecules: bool
    start: Start | None = None

    def settings(self, rows: int | None = None) -> Settings:
        """``rows`` for training, once their number is known, decide the schedule."""
        chosen = self.start.chosen(self.chosen) if self.start else self.chosen
        if not defaults.is_recipe_for_molecules(chosen, self.of_molecules):
            return self._over({})
        fallback = defaults.FOR_MOLECULES | (defaults.schedule(rows) if rows else {})
        alone = "ensemble" in chosen and self._over(fallback).training.ensemble == 1
        return self._over(fallback | {"gaussian_process": not alone})

    def _over(self, fallback: Mapping[str, Any]) -> Settings:
        if self.start:
            return self.start.settings(self.chosen, fallback)
        return choose_settings(self.chosen, fallback, self.of_molecules)

    def describe(self, study: Study) -> list[Description]:
        """Each fold's model, and then the one that is kept."""
        tasks = {target.task for target in study.targets}
        check_needed(self.chosen, study.samples.node_level, tasks)
        rows = len(study.labelled(TRAIN))
        network, training, molecules = self.settings(rows)
        fixed = dict(network) if self.start else self.chosen
        network = affordable(network, study.samples, fixed)
        if molecules.gaussian_process and rows > MAX_ROWS:
            limit = f"the Gaussian process takes at most {MAX_ROWS:,} training molecules"
            if "gaussian_process" in self.chosen:
                raise HopcutError(f"{limit}, and there are {rows:,}")
            log.info("%s, so the model has networks alone", limit)
            molecules = molecules.model_copy(update={"gaussian_process": False})
        settings, digest = Settings(network, training, molecules), study.digest()
        return [self._describe(each, settings, digest) for each in [*study.folds, study]]

    def _describe(self, study: Study, settings: Settings, digest: str) -> Description:
        """Scaling and vocabularies come from the training part alone."""
        samples, targets = study.samples, study.scaled_targets()
        trained = np.unique(samples.graph_of_sample[study.labelled(TRAIN)])
        seen = partial(samples.graphs.blocks, trained, BLOCK_GRAPHS)
        extra = np.concatenate([extra_values(b, len(study.extra_inputs)).copy() for b in seen()])
        description = Description(
            **settings._asdict(),
            targets=targets,
            extra_inputs=tuple(study.extra_inputs),
            extra_ranges=tuple((float(x.min()), float(x.max())) for x in extra.T),
            nodes=Vocabulary.of_blocks(block.nodes for block in seen()),
            edges=Vocabulary.of_blocks(block.edges for block in seen()),
            node_level=samples.node_level,
            smiles_column=samples.smiles_column,
            rdkit_version=RDKIT_VERSION,
            split=study.split.method,
            folds=study.split.folds,
            data_digest=digest,
        )
        return self.start.adapt(description) if self.start else description
