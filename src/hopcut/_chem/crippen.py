"""Wildman and Crippen's atom terms, asked of RDKit once for each kind of surroundings.

RDKit matches a hundred patterns against each molecule, which takes longer than all else that is
read of it. Yet no pattern looks past an atom's neighbours, or for oxygen past theirs.
"""

from collections.abc import Sequence

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

from hopcut._chem.features import ATOM_COLUMNS
from hopcut._graphs.arrays import Floats
from hopcut._graphs.colours import Colours, blend, of_multisets
from hopcut._graphs.graphs import Graphs

MOST_REMEMBERED = 100_000
_READ = [ATOM_COLUMNS.index(x) for x in ("element", "aromatic", "charge", "hydrogens", "degree")]

_known: dict[int, tuple[float, float]] = {}


def crippen_terms(molecules: Sequence[Chem.Mol], graphs: Graphs) -> Floats:
    """``[atoms, 2]``: the shares of logP and of the refractivity."""
    global _known
    known = _known = _known if len(_known) < MOST_REMEMBERED else {}
    keys, starts = _surroundings(graphs).tolist(), graphs.node_starts.tolist()
    # The patterns for hydrogens that are atoms of their own look further.
    unusual = set(graphs.graph_of_node[graphs.nodes.types[:, 0] == 1].tolist())
    terms: list[tuple[float, float]] = []
    for number, molecule in enumerate(molecules):
        own = keys[starts[number] : starts[number + 1]]
        if number not in unusual and all(map(known.__contains__, own)):
            terms += map(known.__getitem__, own)
            continue
        found = rdMolDescriptors._CalcCrippenContribs(molecule)
        terms += found
        if number not in unusual:
            known.update(zip(own, found, strict=True))
    return np.array(terms).reshape(-1, 2)


def _surroundings(graphs: Graphs) -> Colours:
    element, aromatic, charge, hydrogens, degree = graphs.nodes.types[:, _READ].T

    def around(colours: Colours) -> Colours:
        bonded = blend(colours[graphs.neighbours], graphs.edges.types[:, 0])
        return of_multisets(bonded, graphs.edge_starts)

    kinds = blend(element, aromatic, charge)
    near = blend(kinds, hydrogens, degree, around(kinds))
    return np.where(element == 8, blend(near, around(near)), near)
