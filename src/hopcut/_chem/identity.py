"""Keys under which molecules count as the same, or as relatives."""

from rdkit import Chem


def identity(molecule: Chem.Mol) -> str:
    return str(Chem.MolToSmiles(molecule))


def scaffold(molecule: Chem.Mol) -> str:
    """The Murcko scaffold without stereochemistry. A molecule without rings is its own."""
    if not molecule.GetRingInfo().NumRings():
        return str(Chem.MolToSmiles(molecule, isomericSmiles=False))
    core = Chem.MurckoDecompose(molecule)
    core.ClearComputedProps()
    core.UpdatePropertyCache(strict=False)
    Chem.FastFindRings(core)
    return str(Chem.MolToSmiles(core, isomericSmiles=False))
