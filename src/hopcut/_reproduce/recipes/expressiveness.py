"""Which graphs the networks tell apart."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from hopcut._reproduce.data import expressiveness as data
from hopcut._reproduce.plot import collision_plot
from hopcut._reproduce.protocols.collisions import Collisions
from hopcut._reproduce.protocols.held_out import HeldOut
from hopcut._reproduce.protocols.memorise import TRAINING_GRAPHS, Memorise
from hopcut._reproduce.protocols.paired import FAILURES, Paired
from hopcut._reproduce.recipe import (
    ANNEALED,
    GUESSED,
    Choices,
    Recipe,
    Trial,
    adam,
    budget,
    caps,
    plateau,
)

KP_TABLE, SAGNN_TABLE = "KP-GNN, Table 1", "SAGNN, Table 2"
Cells = dict[str, dict[str, tuple[float, ...]]]
"""By model and kernel, for 1 to 4 hops"""
_EXP: Cells = {
    "k-gin": {"spd": (50, 50, 100, 100), "gd": (50, 50, 66.9, 100)},
    "kp-gin": {"spd": (50, 100, 100, 100), "gd": (50, 100, 100, 100)},
}
_SR25: Cells = {
    "k-gin": {"spd": (6.67,) * 4, "gd": (6.67,) * 4},
    "kp-gin": {"spd": (100,) * 4, "gd": (100,) * 4},
}
_CSL: Cells = {
    "k-gin": {"spd": (12, 32, 62, 92.7), "gd": (12, 22.7, 42, 62.7)},
    "kp-gin": {"spd": (22, 52.7, 90, 100), "gd": (22, 52.7, 90, 100)},
}
_KP = {
    "width": 48, "layers": 2, "jumping_knowledge": "last", "residual": False,
    "path_encoding": False,
}  # fmt: skip
_WIDE_CAPS = caps(1000, 1, 1000, 4, 1000)
_SAGNN = {"width": 64, "layers": 2}
_OURS = {"width": 32, "layers": 2, **ANNEALED}


def _cells(table: Cells) -> Iterator[tuple[str, Choices, float]]:
    for (model, kernels), hops, kernel in product(table.items(), range(1, 5), ("spd", "gd")):
        yield model, {"hops": hops, "kernel": kernel}, kernels[kernel][hops - 1]


def exp(full: bool) -> list[Trial]:
    trial = partial(
        Trial, task="EXP", data=data.exp, protocol=HeldOut("accuracy", with_ceiling=True)
    )
    training = budget(full, adam(1e-3, 40, 128), epochs=6, batch_size=32)
    kp = {**_KP, **caps(1, 1, 1000, 5, 1000), **training}
    sagnn = {**_SAGNN, **training}
    return [
        *(
            trial(KP_TABLE, model=m, settings=kp, own=own, published={"": x})
            for m, own, x in _cells(_EXP)
        ),
        *(
            trial(SAGNN_TABLE, model=m, settings=sagnn, published={"": 100})
            for m in ("sagin", "sapna")
        ),
        trial(KP_TABLE, model="hopcut", settings={**training, **_OURS}),
    ]


def sr25(full: bool) -> list[Trial]:
    trial = partial(Trial, task="SR25", data=data.sr25, protocol=Memorise())
    training = budget(full, adam(1e-3, 200, 15))
    kp, sagnn = {**_KP, **_WIDE_CAPS, **training}, {**_SAGNN, **training}
    cuts: list[tuple[Choices, dict[str, float]]] = [
        ({"cut_ties": "first", "ego_radius": 3}, {TRAINING_GRAPHS: 100}),
        ({"cut_ties": "all", "ego_radius": 3}, {}),
        ({"cut_ties": "all", "ego_radius": 1}, {}),
    ]
    return [
        *(
            trial(KP_TABLE, model=model, settings=kp, own=own, published={TRAINING_GRAPHS: figure})
            for model, own, figure in _cells(_SR25)
        ),
        *(
            trial(SAGNN_TABLE, model=model, settings=sagnn, own=own, published=figure, seeds=10)
            for model, (own, figure) in product(("sagin", "sapna"), cuts)
        ),
        trial(KP_TABLE, model="hopcut", settings={**training, **_OURS, "epochs": 1500}),
    ]


def csl(full: bool) -> list[Trial]:
    protocol = HeldOut("accuracy", chooses_by_metric=True, with_ceiling=True)
    trial = partial(Trial, KP_TABLE, "CSL", data=data.csl, protocol=protocol)
    training = budget(full, adam(1e-3, 200, 64), epochs=25, batch_size=30)
    kp = {**_KP, **_WIDE_CAPS, **training}
    return [
        *(trial(m, settings=kp, own=own, published={"": x}) for m, own, x in _cells(_CSL)),
        trial("hopcut", settings={**training, **_OURS}),
    ]


def brec(_: bool) -> list[Trial]:
    trial = partial(Trial, "BREC (Wang and Zhang 2024)", "BREC", data=data.brec, seeds=10)
    training = adam(1e-4, 20, 16, decay=1e-4) | plateau(0.1, 10)
    kp = {**_KP, **_WIDE_CAPS, **training, "hops": 8, "layers": 8, "width": 32, "batch_size": 32}
    published = {"": 275, "basic": 60, "regular": 106, "extension": 98, "CFI": 11, FAILURES: 0}
    return [
        trial("kp-gin", protocol=Paired(0.3), settings=kp, published=published),
        trial(
            "hopcut",
            protocol=Paired(0.2),
            settings={**training, "hops": 8, "layers": 4, "width": 32},
        ),
    ]


def regular(_: bool) -> list[Trial]:
    trial = partial(
        Trial, "KP-GNN, Figure 4", "3-regular", data=data.regular, protocol=Collisions()
    )
    return [
        trial(model, settings={"layers": 1, "width": 16 * hops, **more}, own={"hops": hops})
        for model, more in (
            ("k-gin", {"path_encoding": False}),
            ("hopcut", {"cut_encoding": False}),
        )
        for hops in range(1, 7)
    ]


_LIMIT = (
    "The exact limit is the accuracy that colour refinement with the same features and layers "
    "allows on the whole data set. Single folds can lie above or below it."
)
EXP = Recipe("600 pairs that 1-WL cannot tell apart", 20, exp, [_LIMIT, GUESSED])
CSL = Recipe("Ten classes of circular skip-link graphs", 4, csl, [_LIMIT])
SR25 = Recipe(
    "Fifteen strongly regular graphs",
    5,
    sr25,
    [
        "SAGNN's published cut (`cut_ties=first`) depends on the numbering of the nodes, which is "
        "all that tells these graphs apart at radius 3. The relabelled copies show it.",
        GUESSED,
    ],
)
BREC = Recipe(
    "400 hard pairs, by paired comparison",
    30,
    brec,
    [
        "The exact limit is the number of pairs that colour refinement with the same features "
        "tells apart. The covariance has BREC's ridge of 1e-7, so rounding errors do not count."
    ],
)
REGULAR = Recipe("One untrained layer on random regular graphs", 2, regular, plot=collision_plot)
