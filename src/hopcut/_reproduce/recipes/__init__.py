"""The recipes by name. Published figures are from Feng et al. (2022) and Zeng et al. (2023)."""

from hopcut._reproduce.recipes import (
    expressiveness,
    molecules,
    qm9,
    sagnn_studies,
    synthetic,
    timing,
    tu,
)

RECIPES = {
    "exp": expressiveness.EXP,
    "sr25": expressiveness.SR25,
    "csl": expressiveness.CSL,
    "brec": expressiveness.BREC,
    "regular": expressiveness.REGULAR,
    "properties": synthetic.PROPERTIES,
    "counting": synthetic.COUNTING,
    "tu": tu.TU,
    "qm9": qm9.QM9,
    "zinc": molecules.ZINC,
    "zinc-full": molecules.ZINC_FULL,
    "molhiv": molecules.MOLHIV,
    "molpcba": molecules.MOLPCBA,
    "many-tasks": molecules.MANY_TASKS,
    "timing": timing.TIMING,
    "sagnn-ablation": sagnn_studies.ABLATION,
    "sagnn-radius": sagnn_studies.RADIUS,
    "sagnn-blocks": sagnn_studies.BLOCKS,
    "sagnn-depth": sagnn_studies.DEPTH,
}
