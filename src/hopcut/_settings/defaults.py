"""The defaults that depend on the data. docs/ensemble.md says how they were chosen."""

import math
from collections.abc import Mapping
from typing import Any

from hopcut._settings.architectures import DEFAULT_MODEL

SIZES = {"hops": 3, "layers": 4}
FOR_MOLECULES = SIZES | {"ensemble": 3, "atom_properties": True}
EPOCHS, MOST_EPOCHS, FEWEST_STEPS = 30, 100, 300
FINE_TUNING_RATE = 0.003


def is_recipe_for_molecules(chosen: Mapping[str, Any], of_molecules: bool) -> bool:
    """A published model stays as it was published: one network, on plain features."""
    return of_molecules and chosen.get("model", DEFAULT_MODEL) == DEFAULT_MODEL


def schedule(rows: int) -> dict[str, int]:
    """For so many training molecules. Few need small batches, or they would give too few steps."""
    batch_size = min(max(math.ceil(rows / 10), 16), 64)
    epochs = math.ceil(FEWEST_STEPS / math.ceil(rows / batch_size))
    return {"batch_size": batch_size, "epochs": min(max(epochs, EPOCHS), MOST_EPOCHS)}
