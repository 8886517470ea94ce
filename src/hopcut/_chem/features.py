"""What a network is told about atoms and bonds. None of it depends on the order of the atoms."""

from array import array
from collections.abc import Iterable
from dataclasses import replace
from itertools import repeat

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import Atom, Bond, rdCIPLabeler

from hopcut._batches import in_batches
from hopcut._chem.smiles import NO_STEREO
from hopcut._graphs.arrays import starts_of
from hopcut._graphs.graphs import Attributes, Graphs

ATOM_COLUMNS = (
    "element", "degree", "charge", "hydrogens", "hybridisation", "aromatic", "smallest ring",
    "CIP label",
)  # fmt: skip
BOND_COLUMNS = ("bond type", "conjugated", "in a ring", "CIP label")
RDKIT_VERSION: str = rdBase.rdkitVersion

LARGEST_RING = 9
"""Larger rings count as this size."""
# RDKit's documentation puts this many comparisons at about a second; most molecules need 1%.
MAX_CIP_STEPS = 1_250_000
_CIP_CODES = {label: code for code, label in enumerate("RSrsEZezMPmp", start=1)}
CHUNK = 128
"""Molecules that are held at a time"""
_OF_ATOMS = (
    Atom.GetAtomicNum, Atom.GetFormalCharge, Atom.GetTotalNumHs, Atom.GetHybridization,
    Atom.GetIsAromatic,
)  # fmt: skip
_OF_BONDS = (
    Bond.GetBeginAtomIdx, Bond.GetEndAtomIdx, Bond.GetBondType, Bond.GetIsConjugated, Bond.IsInRing,
)  # fmt: skip


def molecule_graphs(molecules: Iterable[Chem.Mol]) -> Graphs:
    """The molecules need not all be in memory."""
    return Graphs.joined([*map(_graphs, in_batches(molecules, CHUNK))])


def atoms_of(molecule: Chem.Mol) -> list[Atom]:
    """Several times quicker than ``GetAtoms``."""
    return [*map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms()))]


def _graphs(molecules: list[Chem.Mol]) -> Graphs:
    """Each call into RDKit is dear, so a column takes one ``map``, and NumPy finds the degrees."""
    of_atoms: list[list[int]] = [[] for _ in range(len(_OF_ATOMS) + 1)]
    of_bonds: list[list[int]] = [[] for _ in range(len(_OF_BONDS) + 1)]
    rings: list[int] = []
    sizes, bond_counts = [], []
    for molecule in molecules:
        has_labels, atoms = _label_stereo(molecule), atoms_of(molecule)
        bonds = [*map(molecule.GetBondWithIdx, range(molecule.GetNumBonds()))]
        for columns, readers, parts in ((of_atoms, _OF_ATOMS, atoms), (of_bonds, _OF_BONDS, bonds)):
            for column, read in zip(columns, readers, strict=False):
                column.extend(map(read, parts))
            columns[-1].extend(map(_cip_code, parts) if has_labels else repeat(0, len(parts)))
        rings.extend(map(molecule.GetRingInfo().MinAtomRingSize, range(len(atoms))))
        sizes.append(len(atoms))
        bond_counts.append(len(bonds))
    element, *others, label = (np.frombuffer(array("i", c), np.intc) for c in of_atoms)
    bond_types = np.transpose([np.frombuffer(array("i", c), np.intc) for c in of_bonds])
    ends = bond_types[:, :2] + np.repeat(starts_of(sizes)[:-1], bond_counts)[:, None]
    degree = np.bincount(ends.ravel(), minlength=len(element))
    ring = np.minimum(rings, LARGEST_RING)
    nodes = Attributes.of(len(element), np.transpose([element, degree, *others, ring, label]))
    return Graphs.from_edges(sizes, ends, nodes, Attributes.of(len(ends), bond_types[:, 2:]))


def without_ring_perception(graphs: Graphs) -> Graphs:
    """Without the columns in which RDKit, and not the network, has found the rings."""
    atoms = np.delete(graphs.nodes.types, ATOM_COLUMNS.index("smallest ring"), axis=1)
    bonds = np.delete(graphs.edges.types, BOND_COLUMNS.index("in a ring"), axis=1)
    nodes, edges = (Attributes.of(len(types), types) for types in (atoms, bonds))
    return replace(graphs, nodes=nodes, edges=edges)


def element_symbol(number: int) -> str:
    return str(Chem.GetPeriodicTable().GetElementSymbol(number))


def _label_stereo(molecule: Chem.Mol) -> bool:
    """Assign CIP labels. A cage too symmetric to label in time goes without any."""
    if molecule.HasProp(NO_STEREO):
        return False
    try:
        rdCIPLabeler.AssignCIPLabels(molecule, maxRecursiveIterations=MAX_CIP_STEPS)
    except RuntimeError:
        return False
    return True


def _cip_code(part: Atom | Bond) -> int:
    return _CIP_CODES.get(part.GetProp("_CIPCode"), 0) if part.HasProp("_CIPCode") else 0
