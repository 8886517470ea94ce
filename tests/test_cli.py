import io
import json
import os
import subprocess
import sys

import pandas as pd
import pytest

from tests.tables import DATA, TINY_OPTIONS, sample_table, train


def test_train_predict_and_evaluate(cli, sample_file, tmp_path):
    model = tmp_path / "model"
    options = "--target", "weight", "--epochs", 2, "--ensemble", 1, "--threads", 1, *TINY_OPTIONS
    status, out, _ = cli("train", sample_file, "-o", model, "--json", *options)
    metrics = json.loads(out)
    assert status == 0 and metrics == json.loads((model / "metrics.json").read_text())

    _, out, _ = cli("predict", model, sample_file)
    predicted = pd.read_csv(io.StringIO(out), dtype=str)
    own = pd.read_csv(model / "predictions.csv", dtype=str)
    assert predicted.equals(own.drop(columns="split"))
    added = ["weight_pred", "weight_low", "weight_high", "similarity", "error"]
    assert list(predicted) == [*sample_table(), *added] and predicted.id[7] == "007"
    cli("predict", model, sample_file, "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == out.encode()

    own[own.split == "test"].to_csv(tmp_path / "test.csv", index=False)
    _, out, _ = cli("evaluate", model, tmp_path / "test.csv", "--json")
    assert json.loads(out)["weight"] == pytest.approx(metrics["test"]["weight"], rel=1e-4)


def test_train_names_each_bad_row_and_goes_on(cli, tmp_path):
    table = pd.read_csv(DATA / "odd-molecules.csv", dtype=str).assign(y=lambda t: t.index / 3)
    table.to_csv(tmp_path / "odd.csv", index=False)
    status, _, err = cli(
        "train", tmp_path / "odd.csv", "-o", tmp_path / "m", "--target", "y", "--epochs", 1
    )
    assert status == 0
    assert [line for line in range(20) if f"odd.csv, line {line}:" in err] == [5, 7, 8, 18]
    assert pd.read_csv(tmp_path / "m" / "predictions.csv").y_pred.isna().sum() == 4


def test_options_overrule_the_config_file(cli, sample_file, tmp_path):
    (tmp_path / "c.toml").write_text('model = "kp-gin"\nwidth = 12\nhops = 2\nepochs = 9\n')
    options = "--config", tmp_path / "c.toml", "--epochs", 1, "--set", "hops=3"
    cli("train", sample_file, "-o", tmp_path / "m", "--target", "weight", *options)
    saved = json.loads((tmp_path / "m" / "model.json").read_text())
    assert saved["network"].items() >= {"model": "kp-gin", "width": 12, "hops": 3}.items()
    assert saved["training"]["epochs"] == 1


def test_predictions_never_replace_a_user_s_column_or_file(cli, folder, sample_file):
    _, out, _ = cli("predict", folder, folder / "predictions.csv", "--json")
    assert {"weight", "weight_pred", "weight_pred_2"} <= set(json.loads(out)[0])
    status, _, err = cli("predict", folder, sample_file, "-o", sample_file)
    assert status == 1 and "is the input" in err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train sampel.csv -o m", "no file 'sampel.csv'; did you mean 'sample.csv'?"),
        ("train sample.csv -o m --target wieght", "no column 'wieght'; did you mean 'weight'?"),
        ("train sample.csv -o m --set widht=3", "no setting 'widht'; did you mean 'width'?"),
        ("train sample.csv -o m --set width", "KEY=VALUE"),
        ("train sample.csv -o sample.csv", "is a file"),
        ("train sample.csv -o m --split-sizes 0.8 0.2 0.1", "add up to 1 or 100"),
        ("train sample.csv -o m --split-sizes 1 0 0 --split none", "would have no effect"),
        ("predict m sample.csv", "no model folder 'm'"),
        ("evaluate . sample.csv", "not a model folder"),
    ],
)
def test_a_mistake_gets_one_line(command, message, cli, sample_file, monkeypatch):
    monkeypatch.chdir(sample_file.parent)
    status, out, err = cli(*command.split())
    assert (status, out) == (1, "") and message in err and "\n" not in err
    assert list(sample_file.parent.iterdir()) == [sample_file]


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "hopcut", "train", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and not imported & {"torch", "numpy", "rdkit", "pandas", "numba"}


def test_the_demo_learns_and_its_last_line_is_a_command(cli, tmp_path):
    status, out, err = cli("demo", "-o", tmp_path, "--json")
    assert status == 0 and json.loads(out)["test"]["activity"]["r2"] > 0.3
    assert "Fingerprint forest" in (tmp_path / "report.html").read_text("utf-8")
    status, out, _ = cli(*err.splitlines()[-1].split()[1:])
    assert status == 0 and pd.read_csv(io.StringIO(out)).activity_pred.count() == 1017


def test_predictions_do_not_replace_the_training_run_s_own(cli, folder):
    record = folder / "predictions.csv"
    before = record.read_bytes()
    status, _, err = cli("predict", folder, DATA / "same-molecule.csv", "-o", record)
    assert status and "training run's record" in err and record.read_bytes() == before


@pytest.mark.parametrize("sizes", ["0.5 0.2 0.3", "50 20 30"])
def test_own_sizes_of_the_parts(sizes, cli, sample_file, tmp_path):
    options = "--target", "weight", "--epochs", 1, "--split", "random", *TINY_OPTIONS
    cli("train", sample_file, "-o", tmp_path / "m", *options, "--split-sizes", *sizes.split())
    counts = pd.read_csv(tmp_path / "m" / "predictions.csv").split.value_counts()
    assert counts.to_dict() == {"train": 40, "val": 16, "test": 24}


def test_a_mean_says_how_many_targets_it_covers(cli, tmp_path):
    table = sample_table().assign(late=[0] * 70 + [1] * 10)
    train(table, ["aromatic", "late"], output=tmp_path / "model")
    table[:70].to_csv(tmp_path / "early.csv")
    _, out, _ = cli("evaluate", tmp_path / "model", tmp_path / "early.csv")
    assert "roc_auc undefined" in out and "over 1 of 2 targets" in out


def test_rows_end_alike_on_every_system(cli, folder, sample_file, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "linesep", "\r\n")
    assert cli("predict", folder, sample_file, "-o", tmp_path / "out.csv")[0] == 0
    written = (tmp_path / "out.csv").read_bytes()
    assert written.count(b"\n") == 81 and b"\r" not in written


def test_training_ends_on_its_own_last_message(sample_file, tmp_path):
    options = ["--target", "weight", "--epochs", "1", "-o", tmp_path / "m", *TINY_OPTIONS]
    command = [sys.executable, "-m", "hopcut", "train", sample_file, *options]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stderr.endswith("to see how good it is\n")
