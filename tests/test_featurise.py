"""The quick ways of reading molecules against RDKit's plain ones."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from rdkit import Chem
from rdkit.Chem import rdCIPLabeler

from hopcut._chem import atom_types
from hopcut._chem.features import LARGEST_RING, molecule_graphs
from hopcut._chem.smiles import is_molecule, parse_smiles
from hopcut._structure import tanimoto
from hopcut._workflow.demo import demo_table
from tests.tables import DATA, shared

# Alike up to an oxygen's neighbour, or but for a ring of three, and yet of different types.
LOOK_ALIKES = [
    "CC(C)=O", "NC(N)=O", "c1ccccc1C(C)=O", "CC(=O)[O-]", "CC(=C)[O-]", "CC(C)[O-]", "C1OC1",
    "C1OCC1", "C1NC1", "CNC", "[2H]OC(C)=O", "[2H]OC(C)C", "CS(C)=O", "C[S+](C)[O-]", "O=C=O",
    "O=C=C", "C[N+]#N", "CN=[N+]=[N-]", "C=[O+]C", "C[O+]=C(N)N", "N->[Pt](Cl)Cl", "[H+].[Cl-]",
]  # fmt: skip


@pytest.fixture(params=["own", "public"])
def smiles(request):
    if request.param == "public":
        found = pd.read_csv(shared("molhiv/HIV.csv.gz")).smiles[::12]
    else:
        odd = pd.read_csv(DATA / "odd-molecules.csv").smiles.dropna()
        found = [*LOOK_ALIKES, *odd, *demo_table()["smiles"][:150], "C/C=C/[C@H](N)O", "[#1]C"]
    return [text.strip() for text in found if is_molecule(text)]


def test_atoms_and_bonds_are_what_rdkit_says(smiles):
    graphs, atoms, bonds = molecule_graphs(map(parse_smiles, smiles)), [], []
    for molecule in map(Chem.MolFromSmiles, smiles):
        rdCIPLabeler.AssignCIPLabels(molecule)
        for atom in molecule.GetAtoms():
            ring = molecule.GetRingInfo().MinAtomRingSize(atom.GetIdx())
            atoms.append([
                atom.GetAtomicNum(), atom.GetDegree(), atom.GetFormalCharge(), atom.GetTotalNumHs(),
                atom.GetHybridization(), atom.GetIsAromatic(), min(ring, LARGEST_RING),
                atom.HasProp("_CIPCode"),
            ])  # fmt: skip
            bonds += [
                [b.GetBondType(), b.GetIsConjugated(), b.IsInRing(), b.HasProp("_CIPCode")]
                for b in sorted(atom.GetBonds(), key=lambda b: b.GetOtherAtomIdx(atom.GetIdx()))
            ]
    for ours, theirs in ((graphs.nodes.types, atoms), (graphs.edges.types, bonds)):
        assert_array_equal(np.c_[ours[:, :-1], ours[:, -1] > 0], theirs)


@pytest.mark.parametrize("most", [5, 10**6])
def test_remembered_terms_are_rdkit_s(smiles, most, monkeypatch):
    molecules = [*map(parse_smiles, smiles)]
    expected = np.concatenate([*map(atom_types.ask_rdkit, molecules)])
    monkeypatch.setattr(atom_types, "MOST_REMEMBERED", most)
    for _ in range(2):
        assert_array_equal(atom_types.typed_terms(molecules, molecule_graphs(molecules)), expected)


def test_known_surroundings_need_no_rdkit(monkeypatch):
    seen, new = [parse_smiles("CCCCO")], [parse_smiles("OCCCCCCC")]
    expected = atom_types.ask_rdkit(new[0])
    monkeypatch.setattr(atom_types, "_known", {})
    atom_types.typed_terms(seen, molecule_graphs(seen))
    monkeypatch.delattr(atom_types, "ask_rdkit")
    assert_array_equal(atom_types.typed_terms(new, molecule_graphs(new)), expected)


def test_similarity_across_blocks(rng):
    flags = rng.random((tanimoto.BLOCK + 70, 512)) < rng.random((tanimoto.BLOCK + 70, 1))
    flags[0] = False
    bits = np.packbits(flags, axis=1)
    both = flags.astype(float) @ flags.T
    expected = both / (flags.sum(1) + flags.sum(1)[:, None] - both).clip(min=1)
    assert_array_equal(tanimoto.tanimoto(bits, bits), expected)
    assert_array_equal(tanimoto.nearest_similarity(bits, bits[9:]), expected[:, 9:].max(1))
