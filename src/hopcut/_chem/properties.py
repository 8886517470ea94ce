"""Each atom's share of a few physical properties, by RDKit's quick additive methods."""

from itertools import chain, repeat

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors, rdPartialCharges

from hopcut._chem.crippen import crippen_terms
from hopcut._chem.features import Chunk
from hopcut._graphs.arrays import Floats

PROPERTIES = ("logP", "refractivity", "polar surface", "charge", "charge of its hydrogens")
_CHARGES = "_GasteigerCharge", "_GasteigerHCharge"


def atom_properties(chunk: Chunk) -> Floats:
    """``[atoms, PROPERTIES]``: Wildman and Crippen's terms, Ertl's TPSA and Gasteiger's charges."""
    molecules, atoms = chunk.molecules, chunk.atoms
    for molecule in molecules:
        rdPartialCharges.ComputeGasteigerCharges(molecule)
    charges = np.array([[*map(Chem.Atom.GetDoubleProp, atoms, repeat(name))] for name in _CHARGES])
    # An element without Gasteiger parameters makes the charges around it undefined.
    charges[~np.isfinite(charges)] = 0
    found = np.empty((len(atoms), len(PROPERTIES)))
    found[:, :2] = crippen_terms(molecules, chunk.graphs)
    found[:, 2] = [*chain.from_iterable(map(rdMolDescriptors._CalcTPSAContribs, molecules))]
    found[:, 3:] = charges.T.clip(-1, 1).round(6)
    return found
