"""Descriptors that are sums or means over atoms: cheap, and traceable to atoms again."""

import numpy as np
from rdkit import Chem

from hopcut._graphs.arrays import Floats, Ints

BULK = 13
"""The first terms, of which the very first counts the atoms"""

_AVERAGED = 42
"""The terms before the ranges"""

_WEIGHTS = np.array([Chem.GetPeriodicTable().GetAtomicWeight(number) for number in range(119)])
_SP, _SP3 = int(Chem.HybridizationType.SP), int(Chem.HybridizationType.SP3)
# The ranges of Labute's (2000) descriptors, here with atoms counted in place of their surface.
_LOGP_RANGES = (-0.4, -0.2, 0, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6)
_REFRACTIVITY_RANGES = (1.29, 1.82, 2.24, 2.45, 2.75, 3.05, 3.63, 3.8, 4)
_CHARGE_RANGES = tuple(step / 20 for step in range(-6, 7))


def atom_terms(types: Ints, properties: Floats) -> Floats:
    """``[atoms, terms]`` from the columns ``ATOM_COLUMNS`` and ``PROPERTIES``."""
    element, degree, formal, hydrogens, hybrid, aromatic, ring, cip = types.T
    logp, refractivity, surface, charge, hydrogen_charge = properties.T
    polar, sp3 = (element == 7) | (element == 8), hybrid == _SP3
    terms = [
        np.ones(len(types)), logp, refractivity, surface, _WEIGHTS[element] + 1.008 * hydrogens,
        abs(charge), charge**2, hydrogen_charge, hydrogens, polar * hydrogens,
        polar & (hydrogens > 0), polar, aromatic,
        ring > 0, formal > 0, formal < 0, cip > 0, hybrid == _SP, ring > 6,
        (element == 6) & sp3,
        (degree == 2) & (ring == 0) & sp3,  # links of a flexible chain
        (degree - 2) * (ring > 0),  # a ring's branches
        (aromatic > 0) & (element != 6),
        (element == 7) & sp3 & (degree + hydrogens == 3),  # amines
        (element == 8) & (degree == 1) & (hydrogens == 0),  # carbonyl and its like
        *(element == number for number in (6, 7, 8, 9, 15, 16, 17, 35, 53)),
        *(degree == count for count in (1, 2, 3, 4)),
        *(ring == size for size in (3, 4, 5, 6)),
        *_in_ranges(logp, _LOGP_RANGES),
        *_in_ranges(refractivity, _REFRACTIVITY_RANGES),
        *_in_ranges(charge, _CHARGE_RANGES),
    ]  # fmt: skip
    return np.array(terms, float).T


def atom_shares(terms: Floats, atoms: Ints | int) -> tuple[Floats, Floats]:
    """The bulk and the detail descriptors: the terms, and their means over so many atoms.

    They are linear in ``terms``, which may be those of single atoms or sums over molecules.
    """
    means = terms[:, 1:_AVERAGED] / np.reshape(atoms, (-1, 1))
    return np.hstack([terms[:, :BULK], means[:, : BULK - 1]]), np.hstack([terms, means])


def without_atoms(bulk: Floats, detail: Floats) -> tuple[Floats, Floats]:
    """What is left of one molecule's descriptors as it shrinks to nothing: the means."""
    sums = len(detail) - (_AVERAGED - 1)
    return bulk * (np.arange(len(bulk)) >= BULK), detail * (np.arange(len(detail)) >= sums)


def descriptors(types: Ints, properties: Floats, starts: Ints) -> tuple[Floats, Floats]:
    """``[molecules, columns]`` each. Molecule m has the atoms ``starts[m]:starts[m + 1]``."""
    sums = [atom_terms(types[:0], properties[:0])]
    for first in range(0, len(starts) - 1, 1024):
        block = starts[first : first + 1025]
        atoms = slice(block[0], block[-1])
        terms = atom_terms(types[atoms], properties[atoms])
        sums.append(np.add.reduceat(terms, block[:-1] - block[0]))
    return atom_shares(np.concatenate(sums), np.diff(starts))


def _in_ranges(values: Floats, limits: tuple[float, ...]) -> Floats:
    return np.eye(len(limits) + 1)[np.digitize(values, limits)].T
