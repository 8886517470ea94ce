"""Between molfiles and SMILES. Molecules from either take one path, so they get one prediction."""

from rdkit import Chem, rdBase

from hopcut._chem.smiles import MAX_LENGTH, parse_smiles, problem_of
from hopcut._errors import HopcutError


def molfile_smiles(molfile: str) -> str:
    with rdBase.BlockLogs():
        unchecked = Chem.MolFromMolBlock(molfile, sanitize=False)
        if unchecked is None:
            raise HopcutError("the record's structure is unreadable")
        if not 0 < (atoms := unchecked.GetNumAtoms()) <= MAX_LENGTH:
            limit = f"{atoms:,} atoms; the limit is {MAX_LENGTH:,}" if atoms else "no atoms"
            raise HopcutError(f"the record has {limit}")
        molecule = Chem.MolFromMolBlock(molfile)
        if molecule is None:
            raise HopcutError(f"the record's structure is unreadable: {problem_of(unchecked)}")
        return str(Chem.MolToSmiles(molecule))


def smiles_molfile(smiles: str) -> str:
    """With 2D coordinates. An unreadable SMILES gets a molfile without atoms."""
    try:
        molecule = parse_smiles(smiles)
    except HopcutError:
        molecule = Chem.Mol()
    with rdBase.BlockLogs():
        return str(Chem.MolToMolBlock(molecule))
