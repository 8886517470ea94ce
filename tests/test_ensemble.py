"""The members, their blend, and how far its predictions can be trusted."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from rdkit import Chem, DataStructs
from rdkit.Chem import rdFingerprintGenerator, rdMolDescriptors
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import multivariate_normal, zscore
from sklearn.gaussian_process.kernels import Matern

import hopcut
from hopcut import HopcutError
from hopcut._chem.featurise import featurise
from hopcut._settings.molecules import MoleculeSettings
from hopcut._structure.tanimoto import tanimoto
from hopcut._training.calibration import Calibration, Opinions
from hopcut._training.labels import Labels
from hopcut._training.process_fit import fit_process
from hopcut._training.targets import Target
from hopcut._workflow import plan
from tests.tables import DATA, SMALL, TINY, marked_cage, sample_table, substituted_table, train

VALUE = Target(name="value", task="regression")
FLAG = Target(name="flag", task="binary", classes=("0", "1"))
MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)


def profiles_of(smiles):
    return featurise(map(Chem.MolFromSmiles, smiles), MoleculeSettings(gaussian_process=True))[1]


def opinions_of(network, process=None):
    return Opinions(network[:, None, None], None if process is None else process[:, None], None)


def test_members_differ_and_are_listed_in_the_history(folder):
    history = pd.read_csv(folder / "history.csv")
    assert list(history.member) == [1, 1, 1, 2, 2, 2] and history.train_loss.is_unique


def test_the_default_ensemble_beats_its_first_network():
    table, new = substituted_table(200), substituted_table(200, seed=1)
    whole, one = (train(table, "logp", settings=s, epochs=5, split="random") for s in (SMALL, TINY))
    assert whole.evaluate(new)["logp"]["rmse"] < 0.7 * one.evaluate(new)["logp"]["rmse"]
    assert whole.embed(new).equals(one.embed(new))


def test_fewer_rows_get_smaller_batches_and_more_epochs_unless_chosen():
    few, many = (plan.Plan({}, True).settings(rows).training for rows in (60, 5000))
    assert (few.batch_size, few.epochs, many.batch_size, many.epochs) == (16, 75, 64, 30)
    assert plan.Plan({"epochs": 7}, True).settings(60).training.epochs == 7
    published = plan.Plan({"model": "kp-gin+"}, True).settings(60)
    assert (published.training.ensemble, published.molecules) == (1, MoleculeSettings())


def test_too_many_rows_go_without_the_process(monkeypatch):
    monkeypatch.setattr(plan, "MAX_ROWS", 50)
    assert train(sample_table(), "weight", settings=SMALL, ensemble=2)._ensemble.process is None
    with pytest.raises(HopcutError, match="at most 50 training molecules"):
        train(sample_table(), "weight", settings=TINY | {"gaussian_process": True})


def test_similarity_is_rdkit_s_tanimoto_to_the_nearest_training_molecule(folder):
    rows, new = pd.read_csv(folder / "predictions.csv"), substituted_table(20).smiles
    known = [
        MORGAN.GetFingerprint(Chem.MolFromSmiles(s)) for s in rows.smiles[rows.split == "train"]
    ]
    for table in (rows, hopcut.load(folder).predict(new)):
        prints = [MORGAN.GetFingerprint(Chem.MolFromSmiles(smiles)) for smiles in table.smiles]
        expected = [max(DataStructs.BulkTanimotoSimilarity(each, known)) for each in prints]
        assert_allclose(table.similarity, expected)


def test_the_bits_of_counts_compare_as_the_counts_do():
    smiles = ["CCCCCCCCO", "CCCO", "Oc1ccccc1O", "Oc1ccccc1"]
    counts = [MORGAN.GetSparseCountFingerprint(Chem.MolFromSmiles(each)) for each in smiles]
    bits = profiles_of(smiles).counts
    assert_allclose(
        tanimoto(bits, bits), [DataStructs.BulkTanimotoSimilarity(c, counts) for c in counts]
    )


def test_descriptors_are_rdkit_s_and_ignore_the_order_of_atoms():
    for smiles in [*substituted_table(15).smiles, "NC(=[NH2+])c1ccc(cc1)C(=O)[O-]", "Cl[Pt]Cl"]:
        molecule = Chem.MolFromSmiles(smiles)
        found = profiles_of(Chem.MolToRandomSmilesVect(molecule, 5, randomSeed=1))
        assert_allclose(found.detail, found.detail[[0] * 5], atol=1e-5)
        assert (found.counts == found.counts[0]).all()
        assert found.bulk[0, 3] == pytest.approx(rdMolDescriptors.CalcTPSA(molecule))
        assert found.bulk[0, 4] == pytest.approx(rdMolDescriptors._CalcMolWt(molecule))


def test_the_process_follows_its_formula(rng):
    table = substituted_table(200).drop_duplicates("smiles")
    profiles, y = profiles_of(table.smiles), table.logp.to_numpy() + rng.normal(0, 0.3, len(table))
    process = fit_process(profiles[:150], [VALUE], Labels.plain(y[:150, None]))

    def smooth(columns, length):
        known = columns[:150]
        scores = (columns - known.mean(0))[:, known.std(0) > 0] / known.std(0)[known.std(0) > 0]
        return Matern(length * columns.shape[1] ** 0.5, nu=1.5)(scores.clip(-5, 5))

    kernels = [
        tanimoto(profiles.counts, profiles.counts),
        smooth(profiles.bulk, 2),
        smooth(profiles.detail, 2.5),
    ]
    covariance = np.tensordot(process.amplitudes[:, 0].numpy(), kernels, 1)[:, :150]
    coefficients = process.coefficients[:, 0].numpy()
    assert_allclose(process(profiles)[:, 0], covariance @ coefficients + y[:150].mean(), 1e-6)
    # In (K + noise) c = y, what K leaves of y is the noise times c.
    noise = (y - process(profiles)[:, 0])[:150] / coefficients
    assert_allclose(noise, noise[0], rtol=1e-3)

    def evidence(amplitudes):
        parts = [*(kernel[:150, :150] for kernel in kernels), np.eye(150)]
        return multivariate_normal.logpdf(zscore(y[:150]), cov=np.tensordot(amplitudes, parts, 1))

    found = np.append(process.amplitudes[:, 0], noise[0])
    best = minimize(lambda logs: -evidence(np.exp(logs)), np.log(found), bounds=[(-7, 5)] * 4)
    assert evidence(found) > -best.fun - 0.5


def test_the_better_member_gets_the_larger_share(rng):
    truth = rng.normal(size=300)
    good, bad = (truth + rng.normal(0, noise, 300) for noise in (0.2, 0.6))
    shares = [
        Calibration.fit(VALUE, opinions_of(*pair), Labels.plain(labels)).share
        for pair, labels in [
            ((good, bad), truth),
            ((bad, good), truth),
            ((good, bad), truth * np.nan),
        ]
    ]
    assert shares == pytest.approx([0.1, 0.9, 0.5], abs=0.06)


@pytest.mark.parametrize("rows", [9, 19, 40])
def test_intervals_cover_at_least_nine_in_ten_however_few_the_rows(rows, rng):
    covered = []
    for _ in range(600):
        predicted, truth = np.zeros(rows + 50), rng.standard_t(3, rows + 50)
        fitted = Calibration.fit(VALUE, opinions_of(predicted[:rows]), Labels.plain(truth[:rows]))
        covered.append(abs(truth[rows:]) <= fitted.half_widths(opinions_of(predicted[rows:])))
    assert 0.89 < np.mean(covered) < 0.92


def test_a_model_s_intervals_cover_new_molecules_and_widen_far_from_the_known(rng):
    table = substituted_table(1200).assign(y=lambda t: t.logp + rng.normal(0, 0.3, 1200))
    options = {"settings": SMALL, "ensemble": 2, "split": "random", "split_sizes": (40, 60, 0)}
    model = train(table[:600], **options)
    rows = model.predict(table[600:])
    assert rows.y.between(rows.y_low, rows.y_high).mean() == pytest.approx(0.9, abs=0.05)
    far = model.predict(["C1OCCOCCOCCOCCOC1"]).iloc[0]
    assert far.y_high - far.y_low > 1.15 * (rows.y_high - rows.y_low).median()


def test_overconfident_logits_are_calibrated(rng):
    logits = rng.normal(0, 1.5, 3000)
    labels = Labels.plain((rng.random(3000) < expit(logits)).astype(float))
    skewed = opinions_of(3 * logits + 2)
    calibrated = FLAG.decode(Calibration.fit(FLAG, skewed, labels).outputs(skewed))
    assert_allclose(calibrated, expit(logits), atol=0.04)


def test_thirty_rows_make_no_claim(caplog):
    rows = train(sample_table()[:30], "weight", split="random").predict(["CCO"])
    assert rows.weight_pred.notna().all() and rows[["weight_low", "weight_high"]].isna().all(
        axis=None
    )
    assert "for 'weight' there is no interval: that takes 9 measured values" in caplog.text


def test_each_target_is_calibrated_on_its_own_labels(rng):
    table, first = substituted_table(300), np.arange(300) % 2 == 0
    table = table.assign(a=table.logp.where(first), b=pd.Series(rng.normal(0, 50, 300)).mask(first))
    table["part"] = np.resize(["train"] * 4 + ["val"] * 2, 300)
    rows = train(table, ["a", "b"], split_column="part").predict(table[table.part == "val"])
    for name in "ab":
        own = rows.dropna(subset=name)
        inside = own[name].between(own[f"{name}_low"] - 1e-4, own[f"{name}_high"] + 1e-4)
        assert inside.sum() == 46 and len(own) == 50


def test_odd_molecules_train_too(caplog):
    table = pd.read_csv(DATA / "odd-molecules.csv", keep_default_na=False)
    table = pd.concat(
        [table, pd.DataFrame({"smiles": ["C" * 300, marked_cage()], "expect": "prediction"})]
    )
    model = train(table.assign(y=np.arange(20) / 7), settings=SMALL, ensemble=2, split="none")
    assert (np.isfinite(model.predict(table).y_pred) == (table.expect == "prediction")).all()
    assert all(f"row {row}: the SMILES" in caplog.text for row in (3, 5, 6, 16))
