import errno
import json
import os
import shutil

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import hopcut
from hopcut import HopcutError
from hopcut._model.folder import FORMAT
from hopcut._training.optimiser import Optimiser
from hopcut._workflow.run_folder import RunFolder
from tests.tables import DATA, SMALL, TINY, TINY_OPTIONS, sample_table


def train(path, table=None, **options):
    options = {"settings": TINY | {"dropout": 0.1}, "epochs": 4, "batch_size": 16} | options
    return hopcut.train(
        sample_table() if table is None else table, "weight", output=path, **options
    )


def interrupt(path, monkeypatch, after=2, **options):
    """Train as if the user had pressed Ctrl-C after so many epochs."""
    record = RunFolder.record

    def record_and_stop(self, checkpoint, description):
        record(self, checkpoint, description)
        if sum(len(network.history) for network in checkpoint.networks) == after:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(RunFolder, "record", record_and_stop)
        train(path, **options)


def files(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


@pytest.mark.parametrize(
    ("after", "options"),
    [(2, {}), (4, {"ensemble": 2}), (13, {"ensemble": 2, "folds": 2})],
    ids=["alone", "between members", "in a fold"],
)
def test_a_resumed_run_ends_where_an_unbroken_one_does(after, options, tmp_path, monkeypatch):
    options = options | {"settings": SMALL | {"dropout": 0.1}} if options else {}
    train(tmp_path / "unbroken", **options)
    interrupt(tmp_path / "broken", monkeypatch, after, **options)
    early = pd.read_csv(tmp_path / "broken" / "history.csv")
    train(tmp_path / "broken", resume=True, **options)
    history = pd.read_csv(tmp_path / "broken" / "history.csv")
    assert history.train_seconds[:after].equals(early.train_seconds)
    a, b = (files(tmp_path / name) | {"history.csv": None} for name in ("unbroken", "broken"))
    assert a == b


def test_only_the_same_run_is_resumed(tmp_path, monkeypatch):
    interrupt(tmp_path, monkeypatch)
    with pytest.raises(HopcutError, match="seed was 0"):
        train(tmp_path, resume=True, seed=1)
    with pytest.raises(HopcutError, match="data or its targets were different"):
        train(tmp_path, sample_table()[1:], resume=True)
    with pytest.raises(HopcutError, match="unfinished run"):
        hopcut.load(tmp_path)
    assert train(tmp_path, resume=True, overwrite=True, seed=1).targets == ["weight"]


def test_a_model_is_replaced_only_on_request_and_only_by_a_finished_one(tmp_path, monkeypatch):
    train(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    before = files(tmp_path)
    with pytest.raises(HopcutError, match="already holds a model"):
        train(tmp_path, seed=1)
    interrupt(tmp_path, monkeypatch, seed=1, overwrite=True)
    assert before.items() < files(tmp_path).items()
    train(tmp_path, seed=1, resume=True)
    after = files(tmp_path)
    assert len(after) == len(before) and after["model.json"] != before["model.json"]
    assert after["notes.txt"] == b"mine"


def test_saving_a_loaded_model_loses_nothing(folder, tmp_path):
    hopcut.load(folder).save(tmp_path)
    assert files(tmp_path) == files(folder)


@pytest.mark.parametrize(
    ("pattern", "change", "message"),
    [
        ("*.safetensors", lambda data: data[:-1], "is damaged"),
        ("model.json", lambda data: data[:99], "is damaged"),
        ("model.json", lambda data: data.replace(b'"width": 16', b'"width": 8'), "edited"),
        ("model.json", lambda data: data.replace(b'"mean": 1', b'"mean": 2', 1), "edited"),
        ("model.json", lambda data: data.replace(b'_version": ', b'_version": 9', 1), "newer"),
    ],
)
def test_damage_is_named(pattern, change, message, folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    file = next(copy.glob(pattern))
    file.write_bytes(change(file.read_bytes()))
    with pytest.raises(HopcutError, match=message):
        hopcut.load(copy)


@pytest.mark.parametrize("width", [8, 4096])
def test_an_earlier_format_s_edited_sizes_are_noticed(width, tmp_path):
    path = shutil.copytree(DATA / "format-2", tmp_path / "copy") / "model.json"
    fields = json.loads(path.read_text())
    fields["network"] |= {"width": width, "layers": 64}
    path.write_text(json.dumps(fields))
    with pytest.raises(HopcutError, match="do not fit"):
        hopcut.load(path.parent)


def test_a_damaged_checkpoint_is_not_resumed(tmp_path, monkeypatch):
    interrupt(tmp_path, monkeypatch)
    path = tmp_path / "checkpoint.safetensors"
    data = path.read_bytes()
    path.write_bytes(data[:-9] + bytes([data[-9] ^ 1]) + data[-8:])
    with pytest.raises(HopcutError, match="damaged"):
        train(tmp_path, resume=True)


def test_a_disk_that_fills_at_any_write_leaves_the_old_model_whole(folder, tmp_path, monkeypatch):
    train(tmp_path, epochs=1)
    before, other, sync = files(tmp_path), hopcut.load(folder), os.fsync
    for room in range(len(before)):
        left = iter(range(room))

        def filling(file, left=left):
            if next(left, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")
            sync(file)

        monkeypatch.setattr(os, "fsync", filling)
        with pytest.raises(HopcutError, match="No space"):
            other.save(tmp_path, overwrite=True)
        assert files(tmp_path) == before


def test_too_little_room_is_found_before_training(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=50_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(HopcutError, match="MB are needed"):
        train(tmp_path / "model")
    assert not files(tmp_path)


def test_a_last_step_that_diverges_gives_no_model(tmp_path, monkeypatch):
    def ruin(optimiser, _):
        optimiser._rules[0].param_groups[0]["params"][0].data.fill_(float("nan"))

    monkeypatch.setattr(Optimiser, "step", ruin)
    with pytest.raises(HopcutError, match="weights became nan in epoch 1"):
        train(tmp_path, epochs=1, batch_size=100, split="none")
    assert not files(tmp_path)


def test_ctrl_c_says_how_to_go_on(cli, sample_file, tmp_path, monkeypatch):
    def stop(*_):
        raise SystemError from KeyboardInterrupt()

    monkeypatch.setattr(RunFolder, "record", stop)
    status, out, err = cli(
        "train", sample_file, "--target", "weight", "-o", tmp_path / "m", *TINY_OPTIONS
    )
    assert (status, out) == (130, "") and err.endswith("repeat the command with --resume\n")


def test_another_rdkit_is_pointed_out(folder, tmp_path, caplog):
    path = shutil.copytree(folder, tmp_path / "copy") / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"rdkit_version": "2020.03.1"}))
    hopcut.load(path.parent)
    assert "RDKit 2020.03.1" in caplog.text


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_models_of_every_format_still_predict_what_they_did(version, tmp_path):
    path = DATA / f"format-{version}"
    stored = pd.read_csv(path / "predictions.csv")
    hopcut.load(path).save(tmp_path)
    predicted = hopcut.load(tmp_path).predict(stored.loc[:, :"split"])
    for column in stored.filter(regex="_(low|high|prob_.*)$|(weight|aromatic)_pred|similarity"):
        assert_allclose(predicted[column], stored[column], rtol=1e-4)
