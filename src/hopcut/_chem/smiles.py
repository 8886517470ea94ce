"""Reading one SMILES: the whole molecule, or the reason why not."""

import re

from rdkit import Chem, rdBase

from hopcut._errors import HopcutError

MAX_LENGTH = 5_000
NO_STEREO = "_noStereo"
"""A property of molecules whose SMILES cannot have given them any"""

# RDKit would read up to a space or an unknown character, and take the rest for a name.
_WHOLE = re.compile(r"[!-~]+(\s+\|[ -~]*\|)?")
_HYDROGEN_OR_STEREO = re.compile(r"\[\d*[H#]|[@/\\|]")


def _parameters(sanitize: bool) -> Chem.SmilesParserParams:
    parameters = Chem.SmilesParserParams()
    parameters.parseName, parameters.sanitize, parameters.removeHs = False, sanitize, sanitize
    return parameters


_CHECKED, _UNCHECKED = _parameters(sanitize=True), _parameters(sanitize=False)


def parse_smiles(text: str) -> Chem.Mol:
    text = text.strip()
    if not text:
        raise HopcutError("the SMILES is empty")
    if len(text) > MAX_LENGTH:
        raise HopcutError(f"the SMILES has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    if not _WHOLE.fullmatch(text):
        odd = next(character for character in text if not "!" <= character <= "~")
        what = "a space" if odd.isspace() else f"the character U+{ord(odd):04X}"
        raise HopcutError(f"the SMILES {text!r} contains {what}")
    with rdBase.BlockLogs():
        is_plain = not _HYDROGEN_OR_STEREO.search(text)
        molecule = _parse_plain(text) if is_plain else Chem.MolFromSmiles(text, _CHECKED)
        if molecule is None or not molecule.GetNumAtoms():
            problem = problem_of(Chem.MolFromSmiles(text, _UNCHECKED))
            raise HopcutError(f"the SMILES {text!r} is unreadable: {problem}")
    return molecule


def _parse_plain(text: str) -> Chem.Mol | None:
    """A quarter quicker, for it skips the search for hydrogen atoms and stereochemistry."""
    molecule = Chem.MolFromSmiles(text, _UNCHECKED)
    if molecule is None or Chem.SanitizeMol(molecule, catchErrors=True):
        return None
    molecule.SetBoolProp(NO_STEREO, True)
    return molecule


def is_molecule(text: str) -> bool:
    try:
        parse_smiles(text)
    except HopcutError:
        return False
    return True


def problem_of(unchecked: Chem.Mol | None) -> str:
    problems = () if unchecked is None else Chem.DetectChemistryProblems(unchecked)
    if problems:
        return " ".join(problems[0].Message().split())
    return "check its element symbols, brackets and ring numbers"
