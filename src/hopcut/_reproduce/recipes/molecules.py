"""ZINC and the molecule sets with binary tasks."""

from functools import partial

from hopcut._reproduce.data import molecules as data
from hopcut._reproduce.protocols.held_out import HeldOut
from hopcut._reproduce.recipe import (
    ANNEALED,
    GUESSED,
    Recipe,
    Trial,
    adam,
    budget,
    caps,
    halving,
    plateau,
)

KP_TABLE, SAGNN_TABLE = "KP-GNN, Table 5", "SAGNN, Table 2"
_MAE = {"regression_loss": "mae"}
_KP = caps(50, 3, 50, 6, 50) | adam(1e-3, 500, 64) | plateau(0.5, 10) | _MAE
_SAGNN_ZINC = {"width": 256, "layers": 6} | adam(1e-3, 450, 128) | halving(50) | _MAE
_ZINC_WIDTHS = {"sagin": 112, "sapna": 24}
"""Those that keep to the benchmark's 500,000 parameters"""
_MOLHIV = {"width": 128, "layers": 2, "pooling": "mean", "dropout": 0.3}
_MOLPCBA = {"width": 400, "layers": 5, "pooling": "mean", "dropout": 0.5}
_ZINC_FULL = partial(data.zinc, subset=False)
_MANY_TASKS = {name: partial(data.moleculenet, name=name) for name in ("MUV", "ToxCast")}


def zinc(full: bool) -> list[Trial]:
    trial = partial(
        Trial, task="ZINC", data=data.zinc, protocol=HeldOut("mae", standardised=not full)
    )
    kp = {
        "kp-gin+": (0.111, {"hops": 8, "layers": 8, "width": 104}, 56),
        "kp-gin-prime": (0.093, {"hops": 16, "layers": 17, "width": 96}, 40),
    }
    return [
        *(
            trial(
                KP_TABLE,
                model=m,
                settings=budget(full, _KP | size, epochs=epochs),
                published={"": x},
                seeds=4,
            )
            for m, (x, size, epochs) in kp.items()
        ),
        *(
            trial(
                SAGNN_TABLE,
                model=model,
                published={"": figure},
                seeds=3,
                settings=budget(
                    full, _SAGNN_ZINC, epochs=40, batch_size=64, width=_ZINC_WIDTHS[model]
                ),
            )
            for model, figure in (("sagin", 0.072), ("sapna", 0.073))
        ),
        trial(
            SAGNN_TABLE,
            model="hopcut",
            protocol=HeldOut("mae"),
            seeds=3,
            settings={
                **ANNEALED,
                **_MAE,
                **({"layers": 12, "epochs": 320} if full else {"epochs": 80}),
            },
        ),
    ]


def zinc_full(full: bool) -> list[Trial]:
    return [
        Trial(
            SAGNN_TABLE, "ZINC-full", trial.model, _ZINC_FULL, trial.protocol,
            budget(full, trial.settings, epochs=5),
            published={} if trial.model == "hopcut" else {"": 0.016}, seeds=3,
        )
        for trial in zinc(full)
        if trial.table == SAGNN_TABLE
    ]  # fmt: skip


def molhiv(full: bool) -> list[Trial]:
    protocol = HeldOut("roc_auc", chooses_by_metric=True)
    trial = partial(Trial, SAGNN_TABLE, "MolHIV", data=data.molhiv, protocol=protocol, seeds=3)
    published = _MOLHIV | adam(1e-3, 60, 128) | halving(50)
    ours = {**ANNEALED, "layers": 4, "hops": 3, "epochs": 10, "batch_size": 128, "dropout": 0.1}
    return [
        trial("sagin", settings=budget(full, published, epochs=10), published={"": 0.8064}),
        trial(
            "sapna", settings=budget(full, published, epochs=10, width=32), published={"": 0.7944}
        ),
        trial("hopcut", settings=ours),
    ]


def molpcba(full: bool) -> list[Trial]:
    protocol = HeldOut("average_precision", chooses_by_metric=True)
    trial = partial(Trial, SAGNN_TABLE, "MolPCBA", data=data.molpcba, protocol=protocol, seeds=3)
    short = partial(
        budget, full, _MOLPCBA | adam(1e-3, 105, 128) | halving(25), epochs=5, dropout=0
    )
    return [
        trial("sagin", settings=short(width=128), published={"": 0.2853}),
        trial("sapna", settings=short(width=32), published={"": 0.2784}),
        trial("hopcut", settings={**ANNEALED, "width": 128, "epochs": 105 if full else 5}),
    ]


def many_tasks(full: bool) -> list[Trial]:
    sizes = {**ANNEALED, "layers": 3, "width": 64, "batch_size": 128}
    return [
        Trial(
            "In the place of MolPCBA", name, model, _MANY_TASKS[name], HeldOut(metric),
            sizes | {"epochs": 60 if full else epochs}, seeds=3,
        )
        for name, metric, epochs in (("MUV", "average_precision", 3), ("ToxCast", "roc_auc", 20))
        for model in ("sagin", "hopcut")
    ]  # fmt: skip


ZINC = Recipe(
    "Penalised logP of 12,000 molecules, from atom and bond types",
    70,
    zinc,
    [
        "Without `--full`, every model keeps to 500,000 parameters. The published SAGIN has 2.3 "
        "million and SAPNA* 43 million."
    ],
)
ZINC_FULL = Recipe("The same for 250,000 molecules", 100, zinc_full, [GUESSED])
MOLHIV = Recipe("Activity against HIV, on OGB's scaffold split", 25, molhiv, [GUESSED])
MOLPCBA = Recipe("128 assays on 440,000 molecules", 300, molpcba, [GUESSED])
MANY_TASKS = Recipe(
    "MUV and ToxCast, which have many sparse tasks as MolPCBA does",
    4,
    many_tasks,
    ["Neither paper has these. The split is by scaffold, and a figure is the mean over tasks."],
)
