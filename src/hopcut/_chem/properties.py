"""Each atom's share of a few physical properties, by RDKit's quick additive methods."""

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors, rdPartialCharges

from hopcut._graphs.arrays import Floats

PROPERTIES = ("logP", "refractivity", "polar surface", "charge", "charge of its hydrogens")


def atom_properties(molecule: Chem.Mol) -> Floats:
    """``[atoms, PROPERTIES]``: Wildman and Crippen's terms, Ertl's TPSA and Gasteiger's charges."""
    rdPartialCharges.ComputeGasteigerCharges(molecule)
    charges = [
        (atom.GetDoubleProp("_GasteigerCharge"), atom.GetDoubleProp("_GasteigerHCharge"))
        for atom in map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms()))
    ]
    return np.column_stack([
        rdMolDescriptors._CalcCrippenContribs(molecule),
        rdMolDescriptors._CalcTPSAContribs(molecule),
        # An element without Gasteiger parameters makes the charges around it undefined.
        np.nan_to_num(charges, posinf=0, neginf=0).clip(-1, 1).round(6),
    ])  # fmt: skip
