"""Training under torchrun, with two real processes."""

import json
import socket
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import hopcut
from tests.tables import TINY, sample_table

# Batch normalisation and the mean size see only a process's own share, so the two would drift.
EXACT = TINY | {"pooling": "mean", "optimizer": "adamw", "learning_rate": 0.001}
EXACT |= dict.fromkeys(["global_encoding", "ego_encoding", "cut_encoding", "ring_encoding"], False)


def torchrun(*arguments):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", 2]
    launch += ["--master-addr", "127.0.0.1", "--master-port", port, "-m", "hopcut", "train"]
    return subprocess.run(
        [*map(str, [*launch, *arguments])], capture_output=True, text=True, timeout=300
    )


@pytest.fixture(autouse=True)
def loopback(monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo" if sys.platform == "linux" else "lo0")


def test_two_processes_train_the_model_that_one_does(tmp_path):
    """33 rows in batches of 2 leave one process without a graph, and many shares have no bond."""
    table = sample_table()[:44].assign(part=["train"] * 33 + ["val"] * 9 + ["test"] * 2)
    table.loc[:9, "smiles"] = ["C", "O", "N", "[Na+].[Cl-]", "S"] * 2
    table = table.assign(weight=table.weight.mask(table.index % 3 == 1))
    table.to_csv(data := tmp_path / "data.csv", index=False)
    settings = EXACT | {"epochs": 3, "batch_size": 2}
    options = [f"--set={name}={value}" for name, value in settings.items()]
    options += ["--target=weight", "--target=aromatic", "--split-column=part", "--json"]
    done = torchrun(data, "-o", tmp_path / "two", *options)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("for training") == 1

    alone = hopcut.train(data, ["weight", "aromatic"], split_column="part", settings=settings)
    rows = pd.read_csv(tmp_path / "two" / "predictions.csv", dtype={"id": str})
    assert list(rows.id) == list(table.id)
    assert_allclose(rows.weight_pred, alone.predict(data).weight_pred, rtol=1e-3)
    assert json.loads(done.stdout)["val"]["weight"] == pytest.approx(
        alone.metrics["val"]["weight"], 1e-2
    )


def test_an_ensemble_with_folds_and_unlabelled_rows_ends_in_one_folder(tmp_path):
    table = sample_table()[:33]
    table.assign(weight=table.weight.mask(table.index % 2 == 1)).to_csv(tmp_path / "a.csv")
    options = ["--target=weight", "--split=random", "--folds=2", "--epochs=2", "--ensemble=2"]
    done = torchrun(tmp_path / "a.csv", "-o", tmp_path / "model", "--set=width=8", *options)
    assert done.returncode == 0, done.stderr
    assert len(pd.read_csv(tmp_path / "model" / "predictions.csv")) == 33
    assert np.isfinite(hopcut.load(tmp_path / "model").predict(table).weight_pred).all()
