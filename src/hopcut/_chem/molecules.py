"""Many SMILES, read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from rdkit import Chem

from hopcut._chem.featurise import featurise
from hopcut._chem.standard import standard_molecule
from hopcut._errors import HopcutError
from hopcut._graphs.graphs import Graphs
from hopcut._graphs.profiles import Profiles
from hopcut._settings.molecules import MoleculeSettings

Key = Callable[[Chem.Mol], str]


@dataclass(frozen=True)
class Molecules:
    graphs: Graphs
    profiles: Profiles
    errors: list[str]
    """For each SMILES, why it has no graph"""
    keys: dict[Key, list[str]]
    """What each of the key functions gave for each molecule"""

    @classmethod
    def of(cls, smiles: Iterable[str], settings: MoleculeSettings, keys: Sequence[Key]) -> Self:
        errors: list[str] = []
        found: dict[Key, list[str]] = {key: [] for key in keys}

        def readable() -> Iterator[Chem.Mol]:
            for text in smiles:
                try:
                    molecule = standard_molecule(text, settings)
                except HopcutError as error:
                    errors.append(str(error))
                    continue
                errors.append("")
                for key, values in found.items():
                    values.append(key(molecule))
                yield molecule

        return cls(*featurise(readable(), settings), errors, found)
