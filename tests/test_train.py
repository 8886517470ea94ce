import logging

import numpy as np
import pandas as pd
import pytest
import torch
from numpy.testing import assert_allclose
from rdkit import Chem

import hopcut
from hopcut import HopcutError
from hopcut._chem.identity import scaffold
from hopcut._settings.architectures import ARCHITECTURES
from hopcut._training.problem import Part
from tests.tables import TINY, sample_table, train


def with_labels(*labels):
    table = sample_table()
    return pd.DataFrame({"smiles": table.smiles, "y": np.resize(labels, len(table))})


def test_all_three_tasks_are_learned_at_once_with_labels_missing(rng):
    table, targets = sample_table(), ["weight", "aromatic", "family"]
    holes = table.assign(**{t: table[t].mask(rng.random(len(table)) < 0.2) for t in targets})
    model = train(
        holes, targets, settings=TINY | {"width": 32}, epochs=60, batch_size=16, split="none"
    )
    scores = model.evaluate(table)
    assert scores["weight"]["r2"] > 0.9
    assert scores["aromatic"]["accuracy"] > 0.95 and scores["family"]["accuracy"] > 0.9


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_every_model_learns_and_reloads(name, tmp_path):
    table = sample_table()
    train(
        table,
        "weight",
        model=name,
        settings={"width": 16, "ensemble": 1},
        epochs=6,
        batch_size=16,
        output=tmp_path,
    )
    history = pd.read_csv(tmp_path / "history.csv")
    assert history.train_loss.iloc[-1] < history.train_loss[0]
    own = pd.read_csv(tmp_path / "predictions.csv").weight_pred
    assert_allclose(hopcut.load(tmp_path).predict(table).weight_pred, own, rtol=1e-12)


def test_the_best_epoch_on_validation_is_the_one_kept(tmp_path, rng):
    table = with_labels(*rng.normal(size=80))
    squared = TINY | {"regression_loss": "mse"}
    model = train(table, settings=squared, epochs=25, batch_size=8, split="random", output=tmp_path)
    history, rows = (pd.read_csv(tmp_path / f"{name}.csv") for name in ("history", "predictions"))
    assert model.metrics["best_epoch"] == history.val_loss.idxmin() + 1 < 25
    spread = rows.y[rows.split == "train"].std(ddof=0)
    assert model.metrics["val"]["y"]["rmse"] == pytest.approx(
        history.val_loss.min() ** 0.5 * spread, 1e-4
    )


def test_test_labels_have_no_say():
    table = sample_table().assign(part=np.resize(["train", "Valid", "train", "TEST"], 80))
    spoiled = table.assign(weight=table.weight.where(table.part != "TEST", 1e6))
    a, b = (train(t, "weight", split_column="part").predict(table) for t in (table, spoiled))
    assert a.equals(b)


def test_one_seed_gives_one_model_and_leaves_the_caller_s_generator():
    table, state = sample_table(), torch.get_rng_state()
    a, b, c = (train(table, "weight", seed=seed).predict(table) for seed in (1, 1, 2))
    assert a.equals(b) and not a.equals(c)
    assert torch.equal(torch.get_rng_state(), state)


def test_scaffolds_stay_in_one_part(tmp_path):
    train(sample_table(), "weight", output=tmp_path)
    rows = pd.read_csv(tmp_path / "predictions.csv")
    assert set(rows.split) == {"train", "val", "test"}
    assert (
        rows.groupby(rows.smiles.map(Chem.MolFromSmiles).map(scaffold)).split.nunique().max() == 1
    )


def test_repeats_stay_together_and_a_user_s_overlap_is_counted(tmp_path, caplog):
    twice = pd.concat([sample_table().assign(part=part) for part in ("train", "test")])
    train(twice, "weight", split="random", output=tmp_path)
    assert pd.read_csv(tmp_path / "predictions.csv").groupby("smiles").split.nunique().max() == 1
    train(twice, "weight", split_column="part")
    assert "80 of the test molecules are also in the training part" in caplog.text


@pytest.mark.parametrize(
    "smiles", [["C", "O", "[Na+].[Cl-]"], ["C"], ["CCO"], list(sample_table().smiles[:65])], ids=len
)
def test_awkward_sizes_train(smiles):
    table = pd.DataFrame({"smiles": smiles, "y": np.arange(len(smiles)) + 0.5})
    model = train(table, split="none", batch_size=64)
    assert np.isfinite(model.predict([*smiles, "c1ccccc1"]).y_pred).all()


def test_the_sixty_fifth_row_is_trained_on_and_embedded(monkeypatch):
    seen, labels_of = [], Part.labels_of
    monkeypatch.setattr(
        Part, "labels_of", lambda s, graphs: seen.extend(graphs) or labels_of(s, graphs)
    )
    table = sample_table()[:65]
    model = train(table, "weight", split="none", batch_size=64, epochs=1)
    assert set(seen) == set(range(65)) and model.embed(table).embedding_0.count() == 65


@pytest.mark.parametrize(
    ("negative", "positive"),
    [
        ("1", "2"), ("-1", "1"), ("inactive", "active"), ("FALSE", "TRUE"), ("no", "yes"),
        ("-", "+"), ("non-inhibitor", "Inhibitor"), ("None", "inducer"), ("unstable", "stable"),
    ],
)  # fmt: skip
def test_the_positive_class_is_named(negative, positive, caplog):
    caplog.set_level(logging.INFO, "hopcut")
    assert "roc_auc" in train(with_labels(positive, negative)).metrics["val"]["y"]
    assert f"its positive class is {positive!r}" in caplog.text


def test_a_spreadsheet_s_error_is_no_class():
    with pytest.raises(HopcutError, match="row 2, column 'y': '#VALUE!' is a spreadsheet's error"):
        train(with_labels("active", "inactive", "#VALUE!"))


def test_classes_have_no_regression_loss():
    with pytest.raises(HopcutError, match="'regression_loss' would have no effect"):
        train(with_labels(0, 1), settings={"regression_loss": "mae"})


def test_objects_are_not_read_as_smiles():
    with pytest.raises(HopcutError, match="SMILES or graphs, not Mol"):
        train([Chem.MolFromSmiles("CCO")])


def test_one_class_in_validation_leaves_its_ranking_undefined():
    table = with_labels(0, 1, 1, 1).assign(part=np.resize(["train", "train", "val", "test"], 80))
    assert train(table, split_column="part").metrics["val"]["y"]["roc_auc"] is None


def test_numbers_can_be_classes():
    model = train(with_labels(10, 2, 1), task="multiclass")
    row = model.predict("CCO").iloc[0]
    probabilities = row[["y_prob_1", "y_prob_2", "y_prob_10"]].astype(float)
    assert probabilities.sum() == pytest.approx(1)
    assert probabilities.idxmax() == f"y_prob_{row.y_pred}"


def test_a_single_candidate_is_the_target():
    assert train(sample_table()[["smiles", "weight"]].assign(name="x"), ()).targets == ["weight"]


@pytest.mark.parametrize("columns", [["smiles", "id"], ["smiles", "weight", "aromatic"]])
def test_no_target_is_guessed(columns):
    with pytest.raises(HopcutError, match=f"the candidates are '{columns[1]}'"):
        train(sample_table()[columns], ())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"settings": {"hop": 3}}, "no setting 'hop'; did you mean 'hops'"),
        ({"settings": {"hops": 0}}, "hops cannot be 0"),
        ({"settings": {"epochs": 3}}, "epochs is set twice"),
        ({"model": "kpgin"}, "did you mean 'kp-gin'"),
        ({"model": "gin", "settings": {"kernel": "gd"}}, "'kernel' would have no effect"),
        ({"model": "kp-gin", "settings": {"hops": 3, "width": 32}}, "try 33"),
        ({"model": "kp-gin+", "settings": {"hops": 3, "layers": 2}}, "at least 3 layers"),
        ({"split": "random", "split_column": "id"}, "no effect"),
        ({"split_column": "id"}, "row 0: the column 'id' must say"),
        ({"task": "binary"}, "a binary target has 2 classes"),
        ({"ensemble": 0}, "ensemble"),
        ({"device": "abacus"}, "cannot be used"),
        ({"settings": TINY | {"learning_rate": 1e30}}, "try a lower learning_rate"),
    ],
)
def test_bad_options_name_their_cause(options, message):
    with pytest.raises(HopcutError, match=message):
        train(sample_table(), "weight", **options)


def test_onednn_is_off_while_a_network_runs_and_on_again_afterwards():
    seen = set()

    def note(*_):
        seen.add(torch.backends.mkldnn.enabled)

    with torch.nn.modules.module.register_module_forward_hook(note):
        hopcut.train(sample_table(), "weight", settings=TINY, epochs=1).embed(["CCO"])
    assert seen == {False} and torch.backends.mkldnn.enabled
