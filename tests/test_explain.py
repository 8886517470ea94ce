import json

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from rdkit import Chem
from scipy.special import logit

import hopcut
from hopcut import HopcutError
from tests.tables import DATA, NITRO, SMALL, sample_table, substituted_table, train


@pytest.fixture(scope="module")
def counter():
    options = {"settings": SMALL, "ensemble": 2, "epochs": 20, "batch_size": 16, "split": "random"}
    return train(substituted_table(300), "nitro", task="regression", **options)


def test_nitro_groups_come_first_in_a_model_that_counts_them(counter):
    table = substituted_table(150, seed=1)
    new = table[(table.nitro > 0) & ~table.smiles.isin(substituted_table(300).smiles)]
    found, hits = counter.explain(new), []
    for smiles, parts in zip(found.smiles, found.atoms, strict=True):
        atoms = set(np.ravel(Chem.MolFromSmiles(smiles).GetSubstructMatches(NITRO)))
        hits.append(set(np.argsort(parts)[-len(atoms) :]) == atoms)
    assert len(hits) > 30 and np.mean(hits) >= 0.9


def test_the_atoms_account_for_all_that_varies_between_molecules(counter, folder):
    for model in (counter, hopcut.load(folder)):
        found = model.explain(substituted_table(30, seed=1), model.targets[0])
        assert found.remainder.std() < 0.02 * found.total.std()


def test_contributions_add_up_to_each_kind_of_prediction(folder):
    model, smiles = hopcut.load(folder), sample_table().smiles[::9]
    found, predicted = model.explain(smiles), model.predict(smiles)
    assert_allclose(found.atoms.map(sum) + found.remainder, found.total)
    by_fragment = found.fragments.map(lambda each: sum(part["contribution"] for part in each))
    assert_allclose(by_fragment, found.atoms.map(sum))
    assert_allclose(found.total[found.target == "weight"], predicted.weight_pred)
    assert_allclose(found.total[found.target == "aromatic"], logit(predicted.aromatic_pred))
    assert list(found.scale[found.target == "family"]) == list("logit of " + predicted.family_pred)


@pytest.mark.parametrize(
    "settings", [{"model": "sagin"}, {"model": "kp-gin+", "pooling": "max"}, {"pooling": "mean"}]
)
def test_a_network_alone_leaves_one_remainder_for_all_molecules(settings):
    model = train(sample_table(), "weight", settings=settings | {"width": 16, "ensemble": 1})
    found = model.explain(sample_table()[::7])
    assert found.remainder.std() < 0.03 * found.total.std()


def test_contributions_follow_their_atoms(counter, rng):
    molecule = Chem.MolFromSmiles("CC(=O)Nc1ccc(cc1C1CC1)[N+](=O)[O-]")
    (own,) = counter.explain([Chem.MolToSmiles(molecule, canonical=False)]).atoms
    order = np.array(json.loads(molecule.GetProp("_smilesAtomOutputOrder").replace(",]", "]")))
    (moved,) = counter.explain([Chem.MolToSmiles(molecule, rootedAtAtom=9)]).atoms
    other = np.array(json.loads(molecule.GetProp("_smilesAtomOutputOrder").replace(",]", "]")))
    assert_allclose(np.array(own)[order.argsort()], np.array(moved)[other.argsort()], atol=1e-5)


def test_every_odd_row_is_explained_or_says_why_not(cli, folder, tmp_path):
    odd, page = DATA / "odd-molecules.csv", tmp_path / "odd.html"
    status, out, _ = cli("explain", folder, odd, "-o", page, "--target", "Weight", "--json")
    rows = json.loads(out)
    assert status == 0 and [row["row"] for row in rows if row["error"]] == [3, 5, 6, 16]
    assert all(bool(row["atoms"]) != bool(row["error"]) for row in rows)
    assert page.read_text().count("<section>") == 18


def test_refusals(folder, tmp_path):
    model = hopcut.load(folder)
    with pytest.raises(
        HopcutError, match="not 1,200; give fewer molecules or choose with --target"
    ):
        model.explain(["C"] * 400)
    with pytest.raises(HopcutError, match="did you mean 'weight'"):
        model.explain(["C"], "wieght")
    with pytest.raises(HopcutError, match=r"must end in \.html"):
        model.explain(["C"], output=tmp_path / "a.csv")
    graphs = [nx.Graph(nx.path_graph(size), y=size / 2) for size in range(2, 9)]
    with pytest.raises(HopcutError, match="the model is for graphs"):
        train(graphs).explain(graphs)
