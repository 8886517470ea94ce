import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from rdkit import Chem

import hopcut
from hopcut._chem.identity import identity, scaffold
from hopcut._chem.standard import standard_molecule
from hopcut._settings.molecules import MoleculeSettings
from tests.tables import DATA, marked_cage


@pytest.fixture
def model(folder):
    return hopcut.load(folder)


def test_any_spelling_gives_one_prediction(model):
    by_molecule = model.predict(DATA / "same-molecule.csv").groupby("molecule").weight_pred
    assert_allclose(by_molecule.min(), by_molecule.max(), rtol=1e-5)
    assert by_molecule.first().is_unique


@pytest.mark.parametrize("smiles", ["C[C@H](N)c1ccc2CC[C@@H](O)Cc2c1", "O[C@H]1CC[C@@H](N)CC1"])
def test_the_order_of_atoms_has_no_say(model, smiles):
    spellings = Chem.MolToRandomSmilesVect(Chem.MolFromSmiles(smiles), 20, randomSeed=1)
    predicted = model.predict(spellings).weight_pred
    assert_allclose(predicted, predicted[0], rtol=1e-5)


def test_enantiomers_differ(model):
    assert model.predict(["CC[C@H](C)N", "CC[C@@H](C)N"]).weight_pred.is_unique


def test_odd_molecules_keep_their_rows(model, caplog):
    table = model.predict(DATA / "odd-molecules.csv")
    given = pd.read_csv(DATA / "odd-molecules.csv", dtype=str, keep_default_na=False)
    assert table[given.columns].equals(given)
    assert (np.isfinite(table.weight_pred) == (given.expect == "prediction")).all()
    assert ((table.error != "") == (given.expect == "error")).all()
    assert "line 11: no training molecule has the element U" in caplog.text


def test_molecules_without_bonds_are_the_same_alone_and_among_others(model):
    bare = ["C", "O", "[Na+].[Cl-]"]
    alone = [model.predict([smiles]).weight_pred[0] for smiles in bare]
    assert_allclose(model.predict([*bare, "c1ccccc1O"]).weight_pred[:3], alone, rtol=1e-5)


@pytest.mark.parametrize(
    ("smiles", "reason"),
    [("CCO CCCC", "a space"), ("CC\u200bO", "U+200B"), ("C" * 5001, "limit"), (None, "empty")],
    ids=["space", "invisible", "long", "none"],
)
def test_no_part_of_a_smiles_is_taken_for_the_whole(model, smiles, reason):
    row = model.predict([smiles]).iloc[0]
    assert np.isnan(row.weight_pred) and reason in row.error


def test_a_cage_and_a_long_chain_get_predictions(model):
    assert np.isfinite(model.predict([marked_cage(), "C" * 300]).weight_pred).all()


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("Oc1ccccc1", "NCCc1ccccc1", True),
        ("Cn1cccc1", "c1cc[nH]c1", True),
        ("c1ccccc1[C@H]1CCCN1", "c1ccccc1[C@@H]1CCCN1", True),
        ("Oc1ccccc1", "Oc1ccncc1", False),
        ("CCO", "CCN", False),
    ],
)
def test_scaffolds(a, b, same):
    assert (scaffold(Chem.MolFromSmiles(a)) == scaffold(Chem.MolFromSmiles(b))) == same


def test_atom_maps_make_no_other_molecule():
    forms = [standard_molecule(s, MoleculeSettings()) for s in ("[CH3:1][c:2]1ccccc1", "Cc1ccccc1")]
    assert len({(identity(molecule), scaffold(molecule)) for molecule in forms}) == 1


def test_an_aromatic_anion_can_be_stripped():
    ferrocene = "[Fe+2].c1cc[cH-]c1.c1cc[cH-]c1"
    assert identity(standard_molecule(ferrocene, MoleculeSettings(salts="strip"))) == "C1=CCC=C1"
