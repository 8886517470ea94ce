"""Log scales, bounds, weights, balance, extra inputs, and the rule for salts and stereo."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import hopcut
from hopcut import HopcutError
from tests.tables import SMALL, TINY, sample_table, substituted_table, train

LEARN = {"epochs": 25, "batch_size": 16, "split": "none"}
BOTH = pytest.mark.parametrize(
    "settings", [TINY, TINY | {"gaussian_process": True}], ids=["network", "with process"]
)


def test_a_log_target_is_learned_as_its_logarithm_and_predicted_in_its_units():
    table = sample_table().assign(y=lambda t: 10 ** (t.weight / 30))
    options = {"split": "random", "split_sizes": (60, 20, 20)}
    logged = train(table, (), log_targets="Y", **options)
    by_hand = train(table.assign(y=np.log10(table.y)), **options)
    columns = ["y_pred", "y_low", "y_high"]
    assert_allclose(logged.predict(table)[columns], 10 ** by_hand.predict(table)[columns], 1e-4)
    assert logged.evaluate(table)["y"]["rmse"] < 3 < table.y.std()
    with pytest.raises(HopcutError, match="row 1, column 'y': '0' has no logarithm"):
        train(table[:3].assign(y=["<1", "0", "5"]), log_targets="y")


@BOTH
def test_bounds_let_predictions_pass_them(settings):
    table = sample_table()
    low = table.weight < 105
    bounded = table.assign(y=table.weight.astype(str).mask(low, "< 105"))
    clipped = table.assign(y=table.weight.clip(lower=105))
    model, naive = (train(t, settings=settings, **LEARN) for t in (bounded, clipped))
    ours, theirs = (m.predict(table).y_pred[low].mean() for m in (model, naive))
    assert ours < 101 and theirs > 104
    assert model.evaluate(bounded) == model.evaluate(bounded.assign(y=table.weight.mask(low)))


@BOTH
def test_a_loose_bound_does_no_harm(settings):
    table = sample_table().assign(y=lambda t: t.weight.astype(str))
    loose = table.assign(y=table.y.mask(table.index % 16 == 0, "<1e6"))
    assert train(loose, settings=settings, **LEARN).evaluate(table)["y"]["r2"] > 0.9


def test_bins_can_be_classes():
    table = sample_table().assign(y=np.resize(["<10", ">10"], 80))
    with pytest.raises(HopcutError, match="only bounds; say with --task"):
        train(table)
    assert "roc_auc" in train(table, task="binary").metrics["val"]["y"]


@pytest.mark.parametrize("cell", ["inf", "1e200", "soluble"])
def test_an_impossible_label_is_named_with_its_line(cell, tmp_path):
    (tmp_path / "a.csv").write_text(f"smiles,y\nCCO,1.5\nCCN,{cell}\nCCC,2.5\n")
    with pytest.raises(HopcutError, match=f"line 3, column 'y': '{cell}' is"):
        train(tmp_path / "a.csv")


def test_relations_as_people_type_them():
    def predictions(*cells):
        table = sample_table().assign(y=lambda t: [*cells, *t.weight[len(cells) :]])
        return train(table, split="none").predict(["CCO"]).y_pred[0]

    plain = predictions("<60", ">100", "70", "", "")
    assert predictions("≤ 60", ">= 100", "=70", "n.d.", "-") == plain
    assert predictions("60", "100", "70", "", "") != plain
    with pytest.raises(HopcutError, match="row 1, column 'y': '<LOD' is not a finite number"):
        predictions("<60", "<LOD")


@BOTH
def test_the_heavier_of_two_conflicting_rows_wins(settings):
    table = sample_table()
    both = pd.concat([table.assign(y=1.5, a=20, b=1), table.assign(y=3.5, a=1, b=20)])
    a, b = (train(both, weight_column=w, settings=settings, **LEARN) for w in "ab")
    assert a.predict(table).y_pred.max() < 2 and b.predict(table).y_pred.min() > 3


def test_a_row_of_weight_zero_has_no_say_and_a_negative_weight_is_refused():
    table = sample_table().assign(y=lambda t: t.weight, w=np.resize([1, 2, 0], 80))
    spoiled = table.assign(y=table.y.where(table.w > 0, 1e6))
    a, b = (train(t, weight_column="w").predict(table) for t in (table, spoiled))
    assert a.equals(b)
    with pytest.raises(HopcutError, match="row 2, column 'w': a labelled row needs a weight"):
        train(table.assign(w=table.w - 1), weight_column="w")


@BOTH
def test_balance_finds_more_of_the_rare_class(settings, rng):
    table = substituted_table(500)
    table["y"] = (rng.random(500) < np.where(table.nitro > 0, 0.25, 0.02)).astype(int)
    options = {"settings": settings, "epochs": 4, "split": "stratified", "split_sizes": (60, 40, 0)}
    plain, balanced = (train(table, balance=b, **options).predict(table) for b in (False, True))
    assert plain.y_pred.mean() == pytest.approx(table.y.mean(), abs=0.04)
    found = [(p.y_pred[table.y == 1] > 0.5).mean() for p in (plain, balanced)]
    assert found[0] < 0.3 and found[1] > 0.6


@BOTH
def test_an_extra_input_is_learned_and_then_needed(settings, tmp_path, caplog):
    table = pd.concat([sample_table().assign(T=t) for t in (280, 300, 320)], ignore_index=True)
    table["y"] = table.weight + table["T"]
    train(table, extra_inputs="t", settings=settings, output=tmp_path, **LEARN | {"epochs": 10})
    model = hopcut.load(tmp_path)
    rows = model.predict(pd.DataFrame({"smiles": "c1ccccc1O", "T": [280, 320, None]}))
    assert rows.y_pred[1] - rows.y_pred[0] == pytest.approx(40, abs=10)
    assert np.isnan(rows.y_pred[2]) and rows.error[2] == "the extra input 'T' is missing"
    assert "far outside" not in caplog.text
    odd = model.predict(pd.DataFrame({"smiles": "CCO", "T": ["25", "RT", "1e29"]}))
    assert "row 0: 'T' is far outside the training range, 280 to 320" in caplog.text
    assert odd.error[1].endswith("is no number: 'RT'") and odd.error[2].endswith("too large")
    explained = model.explain(table[:2])
    assert_allclose(explained.total, model.predict(table[:2]).y_pred)
    with pytest.raises(HopcutError, match="lacks the model's extra input 'T'"):
        model.predict(["CCO"])


@pytest.mark.parametrize(
    ("setting", "spellings"),
    [
        ({"salts": "strip"}, ["CCCN", "CCCN.Cl", "CCC[NH3+].[Cl-]", "O.CCCN"]),
        ({"stereo": False}, ["CC[C@H](C)N", "CC[C@@H](C)N", "CCC(C)N"]),
    ],
)
def test_the_rule_for_salts_and_stereo_is_saved_with_the_model(
    setting, spellings, folder, tmp_path
):
    train(sample_table(), "weight", settings=SMALL | setting, ensemble=2, output=tmp_path)
    predicted = hopcut.load(tmp_path).predict(spellings)
    assert_allclose(predicted.weight_pred, predicted.weight_pred[0], rtol=1e-6)
    assert list(predicted.smiles) == spellings
    assert hopcut.load(folder).predict(spellings).weight_pred.round(4).is_unique


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"balance": True}, "no target has classes"),
        ({"log_targets": "weight", "task": "binary"}, "is a log target"),
        ({"extra_inputs": "weight"}, "used twice"),
        ({"extra_inputs": "family"}, "'alcohol' is not a finite number"),
        ({"extra_inputs": "pH"}, "'pH' never varies"),
        ({"weight_column": "wieght"}, "did you mean 'weight'"),
        ({"settings": {"salts": "remove"}}, "'keep' or 'strip'"),
    ],
)
def test_bad_options_name_their_cause(options, message):
    with pytest.raises(HopcutError, match=message):
        train(sample_table().assign(pH=7.4), "weight", **options)


def test_the_positive_class_can_be_chosen():
    table = sample_table().assign(y=lambda t: np.where(t.aromatic, "blocker", "clean"))
    model = train(table, positive_classes="Blocker", **LEARN)
    assert model.predict(table).y_pred.corr(table.aromatic) > 0.9
    for wrong, cause in [("bloker", "blocker"), (["blocker", "clean"], "only one class")]:
        with pytest.raises(HopcutError, match=cause):
            train(table, positive_classes=wrong)


def test_a_log_target_needs_no_task():
    model = train(sample_table(), "aromatic", task="multiclass", log_targets="weight", epochs=1)
    assert {"aromatic_prob_1", "weight_low"} < {*model.predict(["CCO"])}


def test_likely_slips_are_named(caplog):
    table = sample_table().assign(y=lambda t: t.weight, relation="'='", units="nM")
    train(table, ["y", "family"], epochs=1, split_sizes=(60, 20, 20))
    assert not caplog.text
    table["y"] = np.geomspace(0.1, 10**5, len(table))
    table.loc[5, ["family", "relation", "units"]] = "amin", "'>'", "uM"
    model = train(table, ["y", "family"], epochs=1)
    model.evaluate(table)
    for words in (
        "row 5, column 'family': the class 'amin'", "--log-target", "'relation' is not read",
        "'nM' and 'uM'", "of the 80 molecules have a training molecule's",
    ):  # fmt: skip
        assert words in caplog.text
