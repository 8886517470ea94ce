"""What becomes of graphs that are too large for a network's settings."""

import logging
from collections.abc import Collection

from hopcut._data.samples import Samples
from hopcut._errors import HopcutError
from hopcut._settings.network import SWITCHES, NetworkSettings
from hopcut._structure.limits import find_excesses

log = logging.getLogger("hopcut")


def affordable(
    settings: NetworkSettings, samples: Samples, chosen: Collection[str]
) -> NetworkSettings:
    """Leave out the encodings that a graph is too large for, unless the user asked for them."""
    while excess := next(find_excesses(samples.graphs, settings), None):
        where, switch = samples.name_graph(excess.graph), excess.switch
        if switch is None or any(name in chosen for name in (switch, *SWITCHES[switch])):
            raise HopcutError(f"{where}: {excess.problem}; {excess.remedy}")
        log.warning(
            "%s: %s, so it is left out for the whole data set; raise max_work to keep it",
            where, excess.problem,
        )  # fmt: skip
        settings = settings.model_copy(update={switch: False})
    return settings


def without_oversized(samples: Samples, settings: NetworkSettings) -> Samples:
    """For a trained model, whose settings cannot change."""
    return samples.without(
        {
            excess.graph: f"{excess.problem}; for such graphs, {excess.remedy} in training"
            for excess in reversed(list(find_excesses(samples.graphs, settings)))  # the first stays
        }
    )
