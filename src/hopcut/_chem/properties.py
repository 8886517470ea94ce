"""Each atom's share of a few physical properties, by RDKit's quick additive methods."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdPartialCharges

from hopcut._chem.atom_types import typed_terms
from hopcut._chem.features import atoms_of
from hopcut._graphs.arrays import Floats
from hopcut._graphs.graphs import Graphs

PROPERTIES = ("logP", "refractivity", "polar surface", "charge", "charge of its hydrogens")
_CHARGES = "_GasteigerCharge", "_GasteigerHCharge"


def atom_properties(molecules: Sequence[Chem.Mol], graphs: Graphs) -> Floats:
    """``[atoms, PROPERTIES]``: Wildman and Crippen's terms, Ertl's TPSA and Gasteiger's charges."""
    columns: list[list[float]] = [[] for _ in _CHARGES]
    for molecule in molecules:
        rdPartialCharges.ComputeGasteigerCharges(molecule)
        atoms = atoms_of(molecule)
        for column, name in zip(columns, _CHARGES, strict=True):
            column.extend(map(Chem.Atom.GetDoubleProp, atoms, repeat(name)))
    charges = np.array(columns)
    # An element without Gasteiger parameters makes the charges around it undefined.
    charges[~np.isfinite(charges)] = 0
    found = np.empty((graphs.node_count, len(PROPERTIES)))
    found[:, :3] = typed_terms(molecules, graphs)
    found[:, 3:] = charges.T.clip(-1, 1).round(6)
    return found
