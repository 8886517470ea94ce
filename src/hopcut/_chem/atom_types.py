"""Terms that follow from an atom's type, asked of RDKit once for each kind of surroundings.

For Crippen's, RDKit matches a hundred patterns against each molecule, which takes longer than all
else that is read of it. Yet nearly all of them end at the atom's neighbours.
"""

from collections.abc import Sequence

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

from hopcut._chem.features import ATOM_COLUMNS
from hopcut._graphs.arrays import Floats
from hopcut._graphs.colours import Colours, blend, of_multisets
from hopcut._graphs.graphs import Graphs

MOST_REMEMBERED = 20_000
_READ = "element", "aromatic", "charge", "hydrogens", "degree", "smallest ring"

Terms = tuple[float, float, float]
_known: dict[int, Terms] = {}


def typed_terms(molecules: Sequence[Chem.Mol], graphs: Graphs) -> Floats:
    """``[atoms, 3]``: Wildman and Crippen's logP and refractivity, and Ertl's polar surface."""
    global _known
    known = _known = _known if len(_known) < MOST_REMEMBERED else {}
    keys, starts = _surroundings(graphs).tolist(), graphs.node_starts.tolist()
    # The patterns for hydrogens that are atoms of their own look further.
    unusual = set(graphs.graph_of_node[graphs.nodes.types[:, 0] == 1].tolist())
    terms: list[Terms] = []
    for number, molecule in enumerate(molecules):
        own = keys[starts[number] : starts[number + 1]]
        if number in unusual:
            terms += ask_rdkit(molecule)
            continue
        if not all(map(known.__contains__, own)):
            known.update(zip(own, ask_rdkit(molecule), strict=True))
        terms += map(known.__getitem__, own)
    return np.array(terms).reshape(-1, 3)


def ask_rdkit(molecule: Chem.Mol) -> list[Terms]:
    crippen = rdMolDescriptors._CalcCrippenContribs(molecule)
    surface = rdMolDescriptors._CalcTPSAContribs(molecule)
    return [(*pair, area) for pair, area in zip(crippen, surface, strict=True)]


def _surroundings(graphs: Graphs) -> Colours:
    columns = graphs.nodes.types[:, [*map(ATOM_COLUMNS.index, _READ)]]
    (element, aromatic, charge, hydrogens, degree, ring), bonds = (
        columns.T,
        graphs.edges.types[:, 0],
    )

    def around(colours: Colours) -> Colours:
        return of_multisets(blend(colours[graphs.neighbours], bonds), graphs.edge_starts)

    kinds = blend(element, aromatic, charge)
    near = blend(kinds, hydrogens, degree, ring == 3, around(kinds))
    # The type of a charged or doubly bonded oxygen depends on its neighbour's neighbours.
    is_special = charge != 0
    is_special[graphs.neighbours[bonds == int(Chem.BondType.DOUBLE)]] = True
    return np.where((element == 8) & is_special, blend(near, around(near)), near)
