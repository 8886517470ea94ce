"""What a network is told about atoms and bonds. None of it depends on the order of the atoms."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, repeat
from typing import Any, Self

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import Atom, Bond, Mol, rdCIPLabeler

from hopcut._batches import in_batches
from hopcut._graphs.arrays import Ints, starts_of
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
CHUNK = 64
"""Molecules that are read together, and still fit in the processor's cache"""


@dataclass(frozen=True)
class Chunk:
    """A few molecules with their graphs. Each call into RDKit is dear, so a column is read with
    one ``map``, and what NumPy can work out is not asked for.
    """

    molecules: list[Chem.Mol]
    atoms: list[Chem.Atom]
    graphs: Graphs

    @classmethod
    def of(cls, molecules: list[Chem.Mol]) -> Self:
        has_labels = [_label_stereo(molecule) for molecule in molecules]
        sizes, bond_counts = (
            _column(Mol.GetNumAtoms, molecules),
            _column(Mol.GetNumBonds, molecules),
        )
        atoms = _parts(Mol.GetAtomWithIdx, molecules, sizes)
        bonds = _parts(Mol.GetBondWithIdx, molecules, bond_counts)
        ends = np.c_[_column(Bond.GetBeginAtomIdx, bonds), _column(Bond.GetEndAtomIdx, bonds)]
        ends += np.repeat(starts_of(sizes)[:-1], bond_counts)[:, None]
        rings = _smallest_rings(molecules, sizes)
        # Only a bond between two atoms of rings can be in one.
        in_ring = (rings[ends] > 0).all(1)
        in_ring[in_ring] = _column(
            Bond.IsInRing, [bonds[at] for at in np.flatnonzero(in_ring).tolist()]
        )
        atom_types = np.c_[
            _column(Atom.GetAtomicNum, atoms), np.bincount(ends.ravel(), minlength=len(atoms)),
            _column(Atom.GetFormalCharge, atoms), _column(Atom.GetTotalNumHs, atoms),
            _column(Atom.GetHybridization, atoms), _column(Atom.GetIsAromatic, atoms), rings,
            _cip_codes(Atom.HasProp, atoms) * np.repeat(has_labels, sizes),
        ]  # fmt: skip
        bond_types = np.c_[
            _column(Bond.GetBondType, bonds), _column(Bond.GetIsConjugated, bonds), in_ring,
            _cip_codes(Bond.HasProp, bonds) * np.repeat(has_labels, bond_counts),
        ]  # fmt: skip
        nodes, edges = (Attributes.of(len(types), types) for types in (atom_types, bond_types))
        return cls(molecules, atoms, Graphs.from_edges(sizes, ends, nodes, edges))


def chunks(molecules: Iterable[Chem.Mol]) -> Iterator[Chunk]:
    """At least one. The molecules need not all be in memory."""
    return map(Chunk.of, in_batches(molecules, CHUNK))


def molecule_graphs(molecules: Iterable[Chem.Mol]) -> Graphs:
    return Graphs.joined([chunk.graphs for chunk in chunks(molecules)])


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


def _column(read: Callable[..., int], parts: list[Any], *more: Iterable[Any]) -> Ints:
    return np.fromiter(map(read, parts, *more), np.int64, len(parts))


def _parts(
    get: Callable[[Chem.Mol, int], Any], molecules: list[Chem.Mol], counts: Ints
) -> list[Any]:
    each = (map(get, repeat(m), range(n)) for m, n in zip(molecules, counts.tolist(), strict=True))
    return list(chain.from_iterable(each))


def _smallest_rings(molecules: list[Chem.Mol], sizes: Ints) -> Ints:
    found = [0] * int(sizes.sum())
    for molecule, first in zip(molecules, starts_of(sizes).tolist(), strict=False):
        for ring in sorted(molecule.GetRingInfo().AtomRings(), key=len, reverse=True):
            for atom in ring:
                found[first + atom] = len(ring)
    return np.minimum(np.array(found, np.int64), LARGEST_RING)


def _cip_codes(has: Callable[[Any, str], bool], parts: list[Any]) -> Ints:
    codes = _column(has, parts, repeat("_CIPCode"))
    for at in np.flatnonzero(codes).tolist():
        codes[at] = _CIP_CODES.get(parts[at].GetProp("_CIPCode"), 0)
    return codes
