"""SAGIN with one thing changed, on the other recipes' trials."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from hopcut._reproduce.protocols.memorise import TRAINING_GRAPHS
from hopcut._reproduce.protocols.ten_folds import EACH_BEST
from hopcut._reproduce.recipe import Recipe, Trial
from hopcut._reproduce.recipes import expressiveness, molecules, tu

_ENCODINGS = "ego_encoding", "cut_encoding", "global_encoding"
_ABLATIONS = {
    "MUTAG": (95.23, 94.68, 94.12, 93.10),
    "PTC": (72.07, 71.21, 70.91, 72.38),
    "PROTEINS": (79.79, 78.53, 78.98, 79.54),
    "NCI1": (85.28, 84.94, 84.90, 84.60),
    "IMDB-B": (75.90, 75.30, 75.50, 75.40),
    "EXP": (100, 100, 100, 100),
    "SR25": (100, 100, 100, 100),
    "ZINC": (0.072, 0.094, 0.081, 0.079),
    "MolHIV": (0.8064, 0.7697, 0.7778, 0.8013),
    "ZINC-full": (0.016, 0.028, 0.031, 0.019),
    "MolPCBA": (0.2853, 0.2714, 0.2757, 0.2834),
}
"""With everything, and without each of ``_ENCODINGS``"""
_ONLY_IN_FULL = "ZINC-full", "MolPCBA"
_DEPTHS = {2: 0.0822, 4: 0.0778, 6: 0.0721, 8: 0.0782, 10: 0.0790}
_SOURCES = (
    tu.trials, expressiveness.exp, expressiveness.sr25, molecules.zinc, molecules.molhiv,
    molecules.zinc_full, molecules.molpcba,
)  # fmt: skip


def _bases(full: bool, task: str) -> list[Trial]:
    """The task's trial of SAGIN as published, and that of hopcut."""
    own = [trial for source in _SOURCES for trial in source(full) if trial.task == task]
    return [next(trial for trial in own if trial.model == name) for name in ("sagin", "hopcut")]


def _varied(base: Trial, table: str, own: Mapping[str, Any], figure: float | None) -> Trial:
    variant = EACH_BEST if base.task in tu.SAGNN_SETS else TRAINING_GRAPHS * (base.task == "SR25")
    published = {variant: figure} if figure and base.model == "sagin" else {}
    settings = {**base.settings, **base.own}
    return replace(base, table=f"SAGNN, {table}", settings=settings, own=own, published=published)


def ablation(full: bool) -> list[Trial]:
    return [
        _varied(base, "Table 4" if task in tu.SAGNN_SETS else "Table 5", own, figure)
        for task, figures in _ABLATIONS.items()
        if full or task not in _ONLY_IN_FULL
        for base in _bases(full, task)
        for own, figure in zip([{}, *({name: False} for name in _ENCODINGS)], figures, strict=True)
    ]


def depth(full: bool) -> list[Trial]:
    return [
        _varied(base, "Table 3", {"layers": layers}, figure if task == "ZINC" else 100)
        for task in ("ZINC", "SR25")
        for base in _bases(full, task)
        for layers, figure in _DEPTHS.items()
    ]


def _sweep(setting: str, values: Iterable[int]) -> Callable[[bool], list[Trial]]:
    return lambda full: [
        _varied(base, "Figure 4", {setting: value}, None)
        for task in ("ZINC", "PROTEINS", "MolHIV")
        for base in _bases(full, task)
        for value in values
    ]


_CUT = "On SR25, `sagin` has the published cut, which depends on the numbering."
_OVERFLOW = "With 8 or 10 layers its weights overflow there in the first step, so those rows fail."
_PLOTTED = "The paper plots these without numbers, and finds radius 3 and 4 blocks the best."
ABLATION = Recipe("SAGIN without its ego, cut or global encoding", 250, ablation, [_CUT])
DEPTH = Recipe("SAGIN with 2 to 10 layers", 90, depth, [_CUT, _OVERFLOW])
RADIUS = Recipe(
    "SAGIN with ego nets of radius 1 to 4", 130, _sweep("ego_radius", range(1, 5)), [_PLOTTED]
)
BLOCKS = Recipe(
    "SAGIN with cuts into 2 to 5 blocks", 130, _sweep("cut_blocks", range(2, 6)), [_PLOTTED]
)
