"""Splits by class, date and file, and cross-validation."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from rdkit import Chem

from hopcut import HopcutError
from hopcut._chem.identity import scaffold
from hopcut._io.dates import parse_dates
from tests.tables import TINY, TINY_OPTIONS, sample_table, substituted_table, train

DAYS = pd.date_range("2020-11-03", periods=80, freq="5D")


def rows_of(folder):
    return pd.read_csv(folder / "predictions.csv")


def test_a_stratified_split_gives_each_part_its_share_of_a_rare_class(tmp_path):
    table = sample_table().assign(y=np.resize([1, 0, 0, 0, 0, 0, 0, 0], 80))
    train(pd.concat([table, table]), split="stratified", output=tmp_path)
    rows = rows_of(tmp_path)
    assert rows.groupby("split").y.sum().to_dict() == {"train": 16, "val": 2, "test": 2}
    assert rows.groupby("smiles").split.nunique().max() == 1


def test_a_split_by_date_tests_on_the_newest_and_keeps_repeats_at_their_first(tmp_path, rng):
    table = sample_table().assign(day=rng.permutation(DAYS))
    again = table[table.day == DAYS[0]].assign(day=DAYS[-1])
    train(pd.concat([table, again]), "weight", date_column="day", output=tmp_path)
    rows = rows_of(tmp_path)
    assert list(rows[:80].sort_values("day").split) == ["train"] * 64 + ["val"] * 8 + ["test"] * 8
    assert rows.split[80] == "train"


@pytest.mark.parametrize(
    "pattern",
    [
        "%Y-%m-%d", "%Y/%m/%d %H:%M", "%d.%m.%Y", "%d/%m/%y", "%m/%d/%Y", "%d-%b-%y", "%B %d, %Y",
        "%Y%m%d", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p",
    ],
)  # fmt: skip
def test_every_spelling_of_dates_gives_one_order(pattern):
    assert (np.diff(parse_dates(list(DAYS.strftime(pattern)), str, None)) > 0).all()


def test_dates_that_could_be_read_in_two_ways_ask_for_their_format():
    cells = ["03/04/2021", "04/03/2021"]
    with pytest.raises(HopcutError, match="give --date-format %d/%m/%Y or %m/%d/%Y"):
        parse_dates(cells, str, None)
    assert (
        np.diff(parse_dates(cells, str, "%d/%m/%Y"))
        < 0
        < np.diff(parse_dates(cells, str, "%m/%d/%Y"))
    )
    with pytest.raises(HopcutError, match="disagree on the place of the day"):
        parse_dates(["13/04/2021", "04/13/2021"], str, None)
    for cell in ("soon", "March", "31.02.2021", "10.2024", "15122019", "19-12-05"):
        with pytest.raises(HopcutError, match=f"1: '{cell}' is no clear date"):
            parse_dates(["2021-01-01", cell], str, None)


@pytest.mark.parametrize("pattern", ["%m.%Y", "%d%m%Y", "%y-%m-%d"])
def test_dates_that_would_sort_wrongly_need_their_format(pattern):
    cells = list(DAYS[::7].strftime(pattern))
    with pytest.raises(HopcutError, match="--date-format"):
        parse_dates(cells, str, None)
    assert (np.diff(parse_dates([*cells, "2030-01-01"], str, pattern)) > 0).all()


def test_many_small_classes_still_leave_a_test_part(tmp_path):
    train(
        sample_table().assign(y=np.arange(80) % 20),
        task="multiclass",
        split="stratified",
        output=tmp_path,
    )
    assert rows_of(tmp_path).split.value_counts().to_dict() == {"train": 64, "val": 8, "test": 8}


def test_a_class_that_training_lacks_and_uncalibrated_folds_get_warnings(caplog):
    table = sample_table()
    train(
        table.assign(part=np.where(table.aromatic, "test", "train")),
        "aromatic",
        split_column="part",
    )
    assert "'aromatic' has no '1' in the training part" in caplog.text
    train(table, "weight", folds=2, split="random", split_sizes=(85, 15, 0))
    assert caplog.text.count("no interval") == 1 and "each fold's validation part" in caplog.text


def test_another_test_file_is_another_run(tmp_path):
    table = sample_table()
    train(table[:60], "weight", test_file=table[60:], output=tmp_path)
    with pytest.raises(HopcutError, match="data or its targets were different"):
        train(table[:60], "weight", test_file=table[70:], output=tmp_path, resume=True)


def test_the_test_part_can_be_another_sheet(tmp_path):
    table, book = sample_table(), tmp_path / "both.xlsx"
    with pd.ExcelWriter(book) as sheets:
        table[:60].to_excel(sheets, sheet_name="old")
        table[60:].to_excel(sheets, sheet_name="new")
    with pytest.raises(HopcutError, match="name one with --test-sheet"):
        train(book, "weight", sheet="old", test_file=book)
    model = train(book, "weight", sheet="old", test_file=book, test_sheet="new")
    assert model.metrics["test"] == model.evaluate(table[60:])


def test_a_test_file_is_scored_and_has_no_say(tmp_path, caplog):
    table = sample_table()
    test = table[55:].rename(columns={"smiles": "SMILES"})
    test.to_csv(tmp_path / "test.csv", sep=";", decimal=",", index=False)
    options = {"targets": "weight", "split_column": "part"}
    data = table[:60].assign(part=["val"] * 10 + ["train"] * 50)
    model = train(data, test_file=tmp_path / "test.csv", output=tmp_path / "model", **options)
    assert model.metrics["test"] == model.evaluate(test)
    assert model.predict(table).equals(train(data, **options).predict(table))
    assert len(pd.read_csv(tmp_path / "model" / "test-predictions.csv")) == 25
    assert "5 of the test molecules are also in the training part" in caplog.text


def test_folds_predict_each_row_once_and_give_a_mean_and_a_spread(cli, sample_file, tmp_path):
    folder, options = tmp_path / "model", [*TINY_OPTIONS, "--epochs", 2, "--folds", 3]
    status, out, _ = cli("train", sample_file, "-o", folder, "--target", "weight", *options)
    assert status == 0 and "±" in out
    rows, metrics = rows_of(folder), pd.read_json(folder / "metrics.json", typ="series")
    scaffolds = rows.smiles.map(Chem.MolFromSmiles).map(scaffold)
    assert rows.groupby(scaffolds).fold.nunique().max() == 1
    assert rows.fold.value_counts().between(24, 32).all()
    errors = (rows.weight - rows.weight_pred).abs().groupby(rows.fold).mean()
    assert [fold["test"]["weight"]["mae"] for fold in metrics.folds] == pytest.approx(list(errors))
    assert metrics.test["weight"]["mae"] == pytest.approx(errors.mean())
    assert metrics.spread["test"]["weight"]["mae"] == pytest.approx(errors.std())
    assert list(pd.read_csv(folder / "history.csv").fold.fillna(0)) == [1, 1, 2, 2, 3, 3, 0, 0]


def test_random_labels_score_at_chance_under_cross_validation(rng):
    table = substituted_table(400).assign(y=rng.integers(2, size=400))
    settings = TINY | {"gaussian_process": True}
    model = train(table, settings=settings, folds=4, epochs=4, split="stratified")
    assert model.metrics["test"]["y"]["roc_auc"] == pytest.approx(0.5, abs=0.08)


def test_a_fold_s_own_labels_have_no_say_in_its_predictions(tmp_path):
    table, options = sample_table(), {"settings": TINY | {"gaussian_process": True}, "folds": 2}
    train(table, "weight", output=tmp_path / "a", **options)
    first = rows_of(tmp_path / "a").fold == 1
    train(
        table.assign(weight=table.weight.mask(first, 7.5)),
        "weight",
        output=tmp_path / "b",
        **options,
    )
    a, b = (rows_of(tmp_path / name)[["weight_pred", "weight_high"]] for name in "ab")
    assert a[first].equals(b[first]) and not a[~first].equals(b[~first])


def test_folds_of_graphs_are_stratified(tmp_path):
    graphs = [nx.Graph(nx.path_graph(size), y=int(size % 5 == 0)) for size in range(2, 32)]
    train(graphs, (), folds=3, output=tmp_path)
    assert rows_of(tmp_path).groupby("fold").y.agg(["sum", "size"]).values.tolist() == [[2, 10]] * 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "from 2 to"),
        ({"folds": 50}, "needs as many scaffolds"),
        ({"folds": 3, "split": "none"}, "cannot go with --split none"),
        ({"folds": 3, "split_sizes": (0.8, 0.1, 0.1)}, "its share must be 0"),
        ({"test_file": ["CCO"]}, "no column 'weight'"),
        ({"split": "date"}, "--date-column"),
        ({"split": "random", "date_column": "id"}, "no effect"),
        ({"date_format": "%Y"}, "no effect"),
        ({"date_column": "family"}, "'alcohol' is no clear date"),
        ({"split": "stratified"}, "needs a target with classes"),
    ],
)
def test_bad_options_name_their_cause(options, message):
    with pytest.raises(HopcutError, match=message):
        train(sample_table(), "weight", **options)
