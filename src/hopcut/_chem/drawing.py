"""Molecules as SVG."""

from collections.abc import Mapping

from rdkit import Chem
from rdkit.Chem.Draw import rdMolDraw2D

Colour = tuple[float, float, float]
MAX_ATOMS = 300
"""A larger molecule would be a blur, and slow to lay out."""


def draw(
    molecule: Chem.Mol,
    size: tuple[int, int],
    colours: Mapping[int, Colour] | None = None,
    bonds: Mapping[int, Colour] | None = None,
    notes: Mapping[int, str] | None = None,
) -> str:
    """With coloured atoms and bonds, and notes beside atoms. Empty if it is too large to draw."""
    if molecule.GetNumAtoms() > MAX_ATOMS:
        return ""
    molecule, colours, bonds = Chem.Mol(molecule), dict(colours or {}), dict(bonds or {})
    for atom, note in (notes or {}).items():
        molecule.GetAtomWithIdx(atom).SetProp("atomNote", note)
    drawer = rdMolDraw2D.MolDraw2DSVG(*size, -1, -1, True)  # Letters as text, not as outlines.
    options = drawer.drawOptions()
    options.annotationFontScale, options.highlightRadius, options.fixedBondLength = 0.8, 0.33, 46
    options.minFontSize, options.maxFontSize = 12, 15
    if colours:
        options.useBWAtomPalette()
    rdMolDraw2D.PrepareAndDrawMolecule(drawer, molecule, "", [*colours], [*bonds], colours, bonds)
    drawer.FinishDrawing()
    return str(drawer.GetDrawingText())
