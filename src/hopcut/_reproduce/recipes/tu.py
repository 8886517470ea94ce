"""Graph classification on the TU sets."""

from functools import partial
from itertools import product

from hopcut._reproduce.data.tu import NAMES, tu
from hopcut._reproduce.protocols.ten_folds import BEST_MEAN, EACH_BEST, TenFolds
from hopcut._reproduce.recipe import ANNEALED, Recipe, Trial, adam, budget, caps, halving

GIN_FILES = {name: partial(tu, name=name, gin_files=True) for name in NAMES}
_TU_FILES = {name: partial(tu, name=name, gin_files=False) for name in NAMES}
_KP_SETS = "MUTAG", "D&D", "PTC", "PROTEINS", "IMDB-B"
_KP = {
    "kp-gcn": ((91.7, 79.0, 67.1, 75.8, 75.9), (96.1, 83.2, 77.1, 80.3, 79.6)),
    "kp-sage": ((91.7, 78.1, 66.5, 76.5, 76.4), (96.1, 83.6, 76.2, 80.4, 80.3)),
    "kp-gin": ((92.2, 79.4, 66.8, 75.8, 76.6), (95.6, 83.5, 76.2, 79.5, 80.7)),
}
"""By the two rules, for each of ``_KP_SETS``"""
SAGNN_SETS = "MUTAG", "PTC", "PROTEINS", "NCI1", "IMDB-B"
_SAGNN = {"sagin": (95.2, 72.1, 79.8, 85.3, 75.9), "sapna": (92.0, 70.3, 79.3, 85.0, 77.4)}

_NETWORK = {
    "width": 32, "jumping_knowledge": "last", "residual": False, "dropout": 0.5,
    **caps(30, 1, 30, 5, 50),
}  # fmt: skip
_GRID = [
    {"layers": layers, "hops": hops, "kernel": kernel, "combine": combine}
    for layers, hops, kernel, combine in product(
        (2, 3, 4), (2, 3, 4), ("spd", "gd"), ("geometric", "attention")
    )
]
_EPOCHS = {"MUTAG": 50, "PTC": 40, "PROTEINS": 20, "NCI1": 20, "IMDB-B": 20, "D&D": 10}
_SAGNN_WIDTHS = {"sagin": 48, "sapna": 24}


def trials(full: bool) -> list[Trial]:
    found = []
    for name, epochs in _EPOCHS.items():
        trial = partial(
            Trial, "KP-GNN, Table 3", name, data=GIN_FILES[name], protocol=TenFolds(full)
        )
        settings = budget(full, _NETWORK | adam(1e-2, 350, 32, 3e-4) | halving(50), epochs=epochs)
        grid = _GRID if full else [{"layers": 3, "hops": 2}]
        for model, rules in _KP.items() if name in _KP_SETS else ():
            figures = (rule[_KP_SETS.index(name)] for rule in rules)
            published = dict(zip((BEST_MEAN, EACH_BEST), figures, strict=True))
            found.append(trial(model, settings=settings, grid=grid, published=published))
        for model, by_set in _SAGNN.items() if name in SAGNN_SETS else ():
            published = {EACH_BEST: by_set[SAGNN_SETS.index(name)]}
            training = {"layers": 4, "width": 128} | adam(1e-3, 100, 128) | halving(20)
            short = budget(full, training, epochs=epochs, batch_size=32, width=_SAGNN_WIDTHS[model])
            found.append(
                Trial(
                    "SAGNN, Table 1",
                    name,
                    model,
                    _TU_FILES[name],
                    TenFolds(full),
                    short,
                    published=published,
                )
            )
        ours = {**ANNEALED, "layers": 4, "hops": 3, "epochs": epochs, "batch_size": 32}
        # D&D's largest graphs are far too much work for the cut.
        found.append(trial("hopcut", settings=ours | {"cut_encoding": name != "D&D"}))
    return found


TU = Recipe(
    "MUTAG, PTC, PROTEINS, NCI1, IMDB-B and D&D in ten folds",
    150,
    trials,
    [
        "Both papers choose the epoch, and KP-GNN also one of 36 settings, on the test folds. The "
        "honest figure chooses the epoch on a tenth of each training part. Without `--full`, all "
        "three figures come from that one run. SAGNN's settings are unpublished, and guessed."
    ],
)
