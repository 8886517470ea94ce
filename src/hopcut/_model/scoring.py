"""A model's targets in other data than it was trained on."""

import logging
from collections.abc import Sequence

import numpy as np

from hopcut._data.labels import read_labels
from hopcut._data.samples import Samples
from hopcut._errors import HopcutError, listing
from hopcut._training.labels import Labels
from hopcut._training.targets import Target

log = logging.getLogger("hopcut")


def labels_to_score(samples: Samples, targets: Sequence[Target]) -> Labels:
    """A target without a column has no labels."""
    table = samples.table
    present = [at for at, target in enumerate(targets) if table.matches(target.name)]
    if not present:
        table.find(targets[0].name)
    if absent := [target.name for at, target in enumerate(targets) if at not in present]:
        log.warning("%s has no column %s to score", table.source, listing(absent, "or"))
    found = read_labels(samples, [targets[at] for at in present])
    if not found.known.any():
        raise HopcutError(f"{table.source} has no label beside a readable {samples.noun}")
    labels = Labels.plain(np.full((len(samples), len(targets)), np.nan))
    labels.values[:, present], labels.sides[:, present] = found.values, found.sides
    return labels
