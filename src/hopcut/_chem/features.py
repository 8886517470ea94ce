"""What a network is told about atoms and bonds. None of it depends on the order of the atoms."""

from array import array
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import rdCIPLabeler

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


def molecule_graphs(molecules: Iterable[Chem.Mol]) -> Graphs:
    """Molecules are consumed one by one, so they need not all be in memory."""
    counts, atoms, ends, bonds = (array("i") for _ in range(4))
    offset = 0
    for molecule in molecules:
        has_labels = _label_stereo(molecule)
        ring_size = molecule.GetRingInfo().MinAtomRingSize
        counts.append(molecule.GetNumAtoms())
        for index in range(counts[-1]):
            atom = molecule.GetAtomWithIdx(index)
            atoms.extend((
                atom.GetAtomicNum(), atom.GetDegree(), atom.GetFormalCharge(),
                atom.GetTotalNumHs(), atom.GetHybridization(), atom.GetIsAromatic(),
                min(ring_size(index), LARGEST_RING), has_labels and _cip_code(atom),
            ))  # fmt: skip
        for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
            ends.extend((offset + bond.GetBeginAtomIdx(), offset + bond.GetEndAtomIdx()))
            bonds.extend((
                bond.GetBondType(), bond.GetIsConjugated(), bond.IsInRing(),
                has_labels and _cip_code(bond),
            ))  # fmt: skip
        offset += counts[-1]
    return Graphs.from_edges(
        counts,
        np.reshape(ends, (-1, 2)),
        Attributes.of(offset, np.reshape(atoms, (-1, len(ATOM_COLUMNS)))),
        Attributes.of(len(ends) // 2, np.reshape(bonds, (-1, len(BOND_COLUMNS)))),
    )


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
    try:
        rdCIPLabeler.AssignCIPLabels(molecule, maxRecursiveIterations=MAX_CIP_STEPS)
    except RuntimeError:
        return False
    return True


def _cip_code(part: Chem.Atom | Chem.Bond) -> int:
    return _CIP_CODES.get(part.GetProp("_CIPCode"), 0) if part.HasProp("_CIPCode") else 0
