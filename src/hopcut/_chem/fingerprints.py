"""Morgan fingerprints of radius 2, as plain bits and with a bit for each occurrence."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator

from hopcut._graphs.arrays import Floats, Ints, spans

BITS, COUNT_BITS = 2048, 4096
_STRIDE = 2531
"""Odd, so that the occurrences of one substructure fall on different bits"""
_MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=2)

Counts = Mapping[int, int]
"""How often each substructure occurs, by its hash"""


def substructure_counts(molecule: Chem.Mol) -> Counts:
    counts: Counts = _MORGAN.GetSparseCountFingerprint(molecule).GetNonzeroElements()
    return counts


def packed(molecules: Sequence[Counts], size: int, each_occurrence: bool) -> bytes:
    """``size`` bits for each molecule. With a bit for each occurrence, the Tanimoto similarity is
    Σ min / Σ max of the counts, collisions aside.
    """
    rows = np.repeat(np.arange(len(molecules)), np.array([*map(len, molecules)], int))
    bits: Ints = np.fromiter(chain.from_iterable(molecules), np.int64, len(rows))
    if each_occurrence:
        counts = np.fromiter(chain.from_iterable(m.values() for m in molecules), int, len(rows))
        rows, bits = rows.repeat(counts), bits.repeat(counts) + _STRIDE * spans(0 * counts, counts)
    flags = np.zeros((len(molecules), size), bool)
    flags[rows, bits % size] = True
    return np.packbits(flags, bitorder="little").tobytes()


def share_among_atoms(molecule: Chem.Mol, credit: Floats) -> Floats:
    """``[atoms]``: each bit of the counts hands its credit to the atoms that set it."""
    found = rdFingerprintGenerator.AdditionalOutput()
    found.AllocateBitInfoMap()
    _MORGAN.GetSparseCountFingerprint(molecule, additionalOutput=found)
    places = found.GetBitInfoMap()
    bits = {key: _bits_of(key, len(centres)) for key, centres in places.items()}
    setters = np.bincount(np.concatenate(list(bits.values())), minlength=COUNT_BITS)
    distances, shares = Chem.GetDistanceMatrix(molecule), np.zeros(molecule.GetNumAtoms())
    for key, centres in places.items():
        each = np.mean(credit[bits[key]] / setters[bits[key]])
        for centre, radius in centres:
            inside = distances[centre] <= radius
            shares[inside] += each / inside.sum()
    return shares


def _bits_of(key: int, count: int) -> list[int]:
    return [(key + occurrence * _STRIDE) % COUNT_BITS for occurrence in range(count)]
