"""Twelve quantum-chemical properties of small molecules."""

from functools import partial

from hopcut._reproduce.data.molecules import QM9_TARGETS, qm9
from hopcut._reproduce.protocols.held_out import HeldOut
from hopcut._reproduce.recipe import ANNEALED, Recipe, Trial, adam, budget, caps, plateau

_PUBLISHED = {
    "kp-gin+": (
        0.367, 0.242, 0.00247, 0.00238, 0.00345, 16.49, 0.00018, 0.0728, 0.0553, 0.0575, 0.0526,
        0.0973,
    ),
    "kp-gin-prime": (
        0.358, 0.233, 0.00240, 0.00236, 0.00333, 16.51, 0.00017, 0.0682, 0.0696, 0.0641, 0.0484,
        0.0869,
    ),
}  # fmt: skip
_SHAPES = {
    "kp-gin+": {"hops": 8, "layers": 8, "virtual_node": True, "residual": False},
    "kp-gin-prime": {"hops": 16, "layers": 16},
}
_KP = {"width": 128, "combine": "attention", "pooling": "attention", "regression_loss": "mse"}
_WITH_HYDROGENS, _HEAVY_ATOMS = (partial(qm9, hydrogen_nodes=x) for x in (True, False))


def trials(full: bool) -> list[Trial]:
    published = _KP | caps(50, 4, 20, 5, 15) | adam(1e-3, 200, 128) | plateau(0.7, 5)
    short = {"epochs": 3, "combine": "geometric", "pooling": "sum", "regression_loss": "mae"}
    short |= {"virtual_node": False}
    found = []
    for model in (*_SHAPES, "hopcut"):
        figures = dict(zip(QM9_TARGETS, _PUBLISHED.get(model, ()), strict=False))
        data, settings = _HEAVY_ATOMS, {**ANNEALED, "regression_loss": "mae", "batch_size": 128}
        if model == "hopcut":
            settings |= {"width": 96, "epochs": 200 if full else 20}
        else:
            data, settings = _WITH_HYDROGENS, {**budget(full, published | _SHAPES[model], **short)}
        trial = partial(
            Trial,
            "KP-GNN, Table 4",
            model=model,
            data=data,
            protocol=HeldOut("mae"),
            settings=settings,
        )
        if not full:
            found.append(trial("QM9", published=figures))
        for name in QM9_TARGETS if full else ():
            found.append(trial(name, target=name, published={"": figures[name]} if figures else {}))
    return found


QM9 = Recipe(
    "Twelve properties of 131,000 small molecules",
    45,
    trials,
    [
        "The paper trains one model for each target, as `--full` does; otherwise one model learns "
        "all twelve, with the geometric combination and sum pooling. Energies are totals in "
        "Hartree. The published input of each atom's resistance distance to atom 0 depends on the "
        "numbering, and is left out. `hopcut` has no nodes for hydrogens.",
        "Without `--full`, `kp-gin+` has no virtual node. With one, its short run gives under 1% "
        "of the validation molecules errors of up to a thousand standard deviations.",
    ],
)
