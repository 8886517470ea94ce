"""What an epoch costs."""

from hopcut._reproduce.data.molecules import zinc
from hopcut._reproduce.data.sources import Loader
from hopcut._reproduce.protocols.timing import RATIO, SECONDS, Timing
from hopcut._reproduce.recipe import Choices, Recipe, Trial, adam
from hopcut._reproduce.recipes.synthetic import GRAPH_PROPERTIES
from hopcut._reproduce.recipes.tu import GIN_FILES

_MODELS = "gin", "k-gin", "kp-gin", "kp-gin+"
_SETS: dict[str, tuple[Loader, str | None, int, int, tuple[float, ...]]] = {
    "D&D": (GIN_FILES["D&D"], None, 32, 32, (1.10, 3.94, 4.19, 4.28)),
    "ZINC": (zinc, None, 104, 64, (3.59, 6.44, 7.38, 6.74)),
    "diameter": (GRAPH_PROPERTIES, "diameter", 96, 128, (1.02, 1.67, 1.94, 1.93)),
}
"""The data, its target, the width, the batch size, and the published seconds of ``_MODELS``"""


def trials(full: bool) -> list[Trial]:
    found = []
    for task, (data, target, width, batch_size, seconds) in _SETS.items():
        for model, figure in [*zip(_MODELS, seconds, strict=True), ("hopcut", None)]:
            settings: Choices = {
                **adam(1e-3, 10 if full else 2, batch_size), "layers": 4, "width": width,
                "hops": 1 if model == "gin" else 4,
                "cut_encoding": model == "hopcut" and task != "D&D",
            }  # fmt: skip
            published = {SECONDS: figure, RATIO: round(figure / seconds[0], 2)} if figure else {}
            found.append(
                Trial(
                    "KP-GNN, Table 6", task, model, data, Timing(), settings, {}, published, target
                )
            )
    return found


TIMING = Recipe(
    "An epoch of the 4-hop models beside GIN's",
    5,
    trials,
    [
        "The published seconds are of other hardware and of sizes that the paper does not give, so "
        "only the ratios compare. Here each model has 4 layers, and takes turns with hopcut's own "
        "`gin`, whose row thus shows the noise. Run it on an idle machine."
    ],
)
