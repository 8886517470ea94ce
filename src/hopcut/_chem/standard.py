"""A model's rule for salts and stereochemistry."""

from rdkit import Chem, rdBase
from rdkit.Chem.MolStandardize import rdMolStandardize

from hopcut._chem.smiles import parse_smiles
from hopcut._settings.molecules import MoleculeSettings

_LARGEST = rdMolStandardize.LargestFragmentChooser(preferOrganic=True)
_UNCHARGER = rdMolStandardize.Uncharger()


def standard_molecule(smiles: str, settings: MoleculeSettings) -> Chem.Mol:
    molecule = parse_smiles(smiles)
    if not settings.stereo:
        Chem.RemoveStereochemistry(molecule)
        with rdBase.BlockLogs():
            molecule = Chem.RemoveHs(molecule)  # One may have been kept to fix a double bond.
    if settings.salts == "keep":
        return molecule
    with rdBase.BlockLogs():
        parent = _UNCHARGER.uncharge(_LARGEST.choose(molecule))
    # Read anew, so that hybridisation and conjugation are those of the neutral molecule.
    return parse_smiles(Chem.MolToSmiles(parent))
