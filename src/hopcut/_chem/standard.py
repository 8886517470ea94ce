"""A model's rule for salts and stereochemistry."""

import re

from rdkit import Chem, rdBase
from rdkit.Chem.MolStandardize import rdMolStandardize

from hopcut._chem.smiles import parse_smiles
from hopcut._errors import HopcutError
from hopcut._settings.molecules import MoleculeSettings

_LARGEST = rdMolStandardize.LargestFragmentChooser(preferOrganic=True)
_UNCHARGER = rdMolStandardize.Uncharger()
_ATOM_MAP = re.compile(r":\d+(?=\])")


def standard_molecule(smiles: str, settings: MoleculeSettings) -> Chem.Mol:
    molecule = parse_smiles(smiles)
    if _ATOM_MAP.search(smiles):  # To RDKit, the numbers would make it another molecule.
        molecule = parse_smiles(_ATOM_MAP.sub("", smiles))
    if not settings.stereo:
        Chem.RemoveStereochemistry(molecule)
        with rdBase.BlockLogs():
            molecule = Chem.RemoveHs(molecule)  # One may have been kept to fix a double bond.
    if settings.salts == "keep":
        return molecule
    with rdBase.BlockLogs():
        fragment = _LARGEST.choose(molecule)
        Chem.Kekulize(fragment, clearAromaticFlags=True)  # An anion may be aromatic only as such.
        parent = _UNCHARGER.uncharge(fragment)
    # Read anew, so that hybridisation and conjugation are those of the neutral molecule.
    try:
        return parse_smiles(Chem.MolToSmiles(parent))
    except HopcutError:  # The hydrogens broke a valence, as on [Sb-3].
        return parse_smiles(Chem.MolToSmiles(fragment))
