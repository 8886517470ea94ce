"""Explanations as a table, and as a page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from rdkit import Chem

from hopcut._chem.drawing import Colour, draw
from hopcut._graphs.arrays import Floats, Ints
from hopcut._report.html import number, render
from hopcut._training.targets import Target

COLUMNS = (
    "row", "name", "smiles", "target", "scale", "total", "remainder", "atoms", "fragments", "error",
)  # fmt: skip
SIZE, NOTES = (430, 290), 6
_RAISES, _LOWERS = np.array([0.95, 0.45, 0.15]), np.array([0.25, 0.55, 0.9])


@dataclass(frozen=True)
class Explanation:
    row: int
    name: str
    smiles: str
    target: str
    error: str = ""
    scale: str = ""
    """What ``total`` is"""
    total: float = np.nan
    remainder: float = np.nan
    atoms: list[float] = field(default_factory=list)
    fragments: list[dict[str, Any]] = field(default_factory=list)
    """Each with its ``smiles``, ``atoms`` and ``contribution``, the largest first"""
    molecule: Chem.Mol | None = None
    verdict: str = ""
    similarity: float | None = None

    def with_prediction(
        self, target: Target, predicted: Floats, margin: float, similarity: float | None
    ) -> "Explanation":
        if target.task == "regression":
            ends = target.in_user_units(predicted + np.array([0, -margin, margin]))
            value, low, high = map(number, ends)
            verdict = value + f" (90% interval {low} to {high})" * (not np.isnan(margin))
            scale = "log10 of the value" if target.log else "value"
        elif target.task == "binary":
            verdict, scale = target.verdict(predicted), f"log-odds of {target.classes[1]}"
        else:
            likeliest = target.classes[predicted.argmax()]
            verdict, scale = target.verdict(predicted), f"logit of {likeliest}"
        return replace(self, verdict=verdict, scale=scale, similarity=similarity)

    def with_parts(
        self, molecule: Chem.Mol, total: float, atoms: Floats, blocks: Ints
    ) -> "Explanation":
        members = [np.flatnonzero(blocks == block).tolist() for block in np.unique(blocks)]
        fragments = [
            {
                "smiles": Chem.MolFragmentToSmiles(molecule, own),
                "atoms": own,
                "contribution": float(atoms[own].sum()),
            }
            for own in sorted(members, key=lambda own: -abs(atoms[own].sum()))
        ]
        return replace(
            self, molecule=molecule, total=float(total), remainder=float(total - atoms.sum()),
            atoms=atoms.tolist(), fragments=fragments,
        )  # fmt: skip


def explanation_table(explanations: Sequence[Explanation]) -> pd.DataFrame:
    rows = [[getattr(explanation, column) for column in COLUMNS] for explanation in explanations]
    return pd.DataFrame(rows, columns=COLUMNS)


def explanation_page(explanations: Sequence[Explanation]) -> str:
    return render("explain.html", cards=[(each, *_drawings(each)) for each in explanations])


def _drawings(explanation: Explanation) -> tuple[str, str]:
    """By atom, and by fragment."""
    molecule, atoms, fragments = explanation.molecule, explanation.atoms, explanation.fragments
    if molecule is None:
        return "", ""
    by_atom = draw(molecule, SIZE, dict(enumerate(_colours(atoms))), {}, _largest(atoms))

    colours = _colours([fragment["contribution"] for fragment in fragments])
    owner = {atom: at for at, fragment in enumerate(fragments) for atom in fragment["atoms"]}
    inside = {
        bond.GetIdx(): colours[first]
        for bond in molecule.GetBonds()
        if (first := owner[bond.GetBeginAtomIdx()]) == owner[bond.GetEndAtomIdx()]
    }
    labels = {fragment["atoms"][0]: str(at + 1) for at, fragment in enumerate(fragments)}
    return by_atom, draw(
        molecule, SIZE, {a: colours[at] for a, at in owner.items()}, inside, labels
    )


def _largest(parts: Sequence[float]) -> dict[int, str]:
    """Short notes for the few that matter, since more would cover the drawing."""
    sizes = np.abs(parts)
    decimals = max(0, 1 - math.floor(math.log10(sizes.max() or 1)))
    noted = [at for at in np.argsort(-sizes)[:NOTES].tolist() if sizes[at] > sizes.max() / 4]
    return {at: f"{parts[at]:+.{decimals}f}" for at in noted}


def _colours(parts: Sequence[float]) -> list[Colour]:
    """From white to full colour, which the largest part gets."""
    strengths = np.array(parts) / (np.abs(parts).max() or 1)
    mixed = [1 + abs(x) * ((_RAISES if x > 0 else _LOWERS) - 1) for x in strengths]
    return [(red, green, blue) for red, green, blue in np.array(mixed).tolist()]
