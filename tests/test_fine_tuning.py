import networkx as nx
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import hopcut
from hopcut import HopcutError
from tests.tables import DATA, TINY, sample_table, substituted_table, train

STILL = {"settings": {"learning_rate": 1e-12}, "epochs": 1, "split": "none"}


@pytest.fixture(scope="module")
def pretrained():
    plain = dict.fromkeys(
        ["global_encoding", "ego_encoding", "cut_encoding", "ring_encoding"], False
    )
    return train(substituted_table(500), "logp", settings=TINY | plain, epochs=12, batch_size=16)


def test_training_starts_from_the_old_predictions_also_beside_new_targets_and_elements(pretrained):
    table = substituted_table(40, seed=1).assign(
        flag=lambda t: t.nitro > 0, logp=lambda t: t.logp + 3
    )
    table.loc[0, "smiles"] = "BrCC[Si](C)(C)C"
    tuned = train(table, ["flag", "logp"], init=pretrained, **STILL)
    assert_allclose(tuned.predict(table).logp_pred, pretrained.predict(table).logp_pred, atol=0.03)


def test_a_related_target_is_learned_from_fewer_rows(pretrained):
    few, many = (
        substituted_table(n, seed=n).assign(y=lambda t: 50 - 7 * t.logp) for n in (12, 200)
    )
    options = {"epochs": 60, "split": "none"}
    tuned = train(few, init=pretrained, settings={}, **options)
    fresh = train(few, settings=TINY, **options)
    assert tuned.evaluate(many)["y"]["rmse"] < 0.7 * fresh.evaluate(many)["y"]["rmse"]


def test_a_new_element_is_learned(pretrained, caplog):
    table = pd.DataFrame({"smiles": ["CCBr", "CCI"], "logp": [1.5, 2.5]})
    train(table, "logp", init=pretrained, **STILL).predict(table)
    assert "no training molecule has the element" not in caplog.text


@pytest.mark.parametrize("version", [1, 2])
def test_a_saved_model_s_settings_and_members_carry_over(version, cli, tmp_path):
    old, new = DATA / f"format-{version}", tmp_path / "new"
    status, *_ = cli(
        "train",
        old / "predictions.csv",
        "-o",
        new,
        "--init",
        old,
        "--target",
        "weight",
        "--epochs",
        1,
    )
    before, after = (hopcut.load(path)._description for path in (old, new))
    assert status == 0 and (before.network, before.molecules) == (after.network, after.molecules)
    assert before.training.ensemble == after.training.ensemble


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (sample_table(), {"settings": {"width": 32}}, "width cannot change"),
        (sample_table(), {"settings": {"salts": "strip"}}, "salts cannot change"),
        (sample_table(), {"model": "sagin", "settings": {}}, "model cannot change"),
        (sample_table(), {"extra_inputs": "aromatic"}, "reads no extra input"),
        ([nx.path_graph(3)], {}, "is for molecules"),
    ],
)
def test_what_the_weights_depend_on_cannot_change(data, options, message, pretrained):
    with pytest.raises(HopcutError, match=message):
        train(data, "weight", init=pretrained, **options)


def test_a_target_keeps_its_log_scale():
    table = sample_table().assign(y=lambda t: 10 ** (t.weight / 30))
    old = train(table, log_targets="y", split="none")
    tuned = train(table, init=old, **STILL)
    assert_allclose(tuned.predict(table).y_pred, old.predict(table).y_pred, rtol=0.1)


def test_a_target_keeps_its_positive_class():
    table = sample_table().assign(y=lambda t: t.aromatic)
    old = train(table, positive_classes="0", split="none", epochs=10)
    tuned = train(table, init=old, **STILL)
    assert tuned.predict(table).y_pred.corr(table.y) < -0.5
