"""Predicting on several cores, on a Dask cluster, and shard by shard."""

import multiprocessing
import os
import re
import signal

import pandas as pd
import psutil
import pytest
import torch
from pandas.testing import assert_frame_equal

import hopcut
from hopcut import HopcutError
from hopcut._model import reading
from hopcut._screening import crew
from hopcut._screening.job import Job
from tests.tables import DATA, sample_table, substituted_table, train


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "PAGE_ROWS", 10)
    table = sample_table()
    table.loc[[3, 41, 77], "smiles"] = "C1"
    table.to_csv(tmp_path / "library.csv", index=False)
    return tmp_path / "library.csv"


@pytest.fixture
def shards(tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(8):
        table = substituted_table(150, seed=number)
        table.loc[number, "smiles"] = "C1"
        table.to_parquet(tmp_path / "in" / f"part-{number}.parquet")
    return tmp_path / "in"


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as opened,
    ):
        yield opened


@pytest.mark.parametrize("can_fork", [True, False] if crew.CAN_FORK else [False])
def test_two_workers_give_one_worker_s_rows_and_warnings(
    can_fork, cli, folder, library, monkeypatch
):
    monkeypatch.setattr(crew, "CAN_FORK", can_fork)
    one, two = (cli("predict", folder, library, "--threads", n) for n in (1, 2))
    assert one[:2] == two[:2] and one[1].count("\n") == 81
    warned = [re.findall("warning: .*", run[2]) for run in (one, two)]
    assert warned[0] == warned[1] and len(warned[0]) == 3


@pytest.mark.skipif(not crew.CAN_FORK, reason="the patch must reach the workers")
def test_a_worker_that_dies_ends_the_run_and_leaves_no_file(cli, folder, library, monkeypatch):
    def page(self, table, column, own=Job.page):
        if "050" in table.cells("id"):
            os.kill(os.getpid(), signal.SIGKILL)
        return own(self, table, column)

    monkeypatch.setattr(Job, "page", page)
    status, _, messages = cli(
        "predict", folder, library, "-o", library.parent / "out.csv", "--threads", 2
    )
    assert status and "a worker process died" in messages
    assert list(library.parent.iterdir()) == [library]


def test_a_rerun_does_only_the_missing_changed_and_failed_shards(cli, folder, shards, tmp_path):
    out = tmp_path / "out"
    (shards / "bad.csv").write_text("smiles,y\nCCO,-3,3\n")
    status, _, messages = cli("predict", folder, shards, "-o", out)
    assert status and "'bad.csv' failed" in messages and not (out / "_SUCCESS").exists()
    (shards / "bad.csv").write_text("smiles\nCCO\n")
    (out / "part-1.parquet").unlink()
    sample_table().to_parquet(shards / "part-2.parquet")
    status, _, messages = cli("predict", folder, shards, "-o", out)
    assert status == 0 and "3 of 9 shards are to do" in messages and (out / "_SUCCESS").exists()
    assert len(pd.read_parquet(out / "part-2.parquet")) == 80
    with pytest.raises(HopcutError, match="another model"):
        hopcut.load(DATA / "format-1").screen(shards, out)
    twins = [train(sample_table().rename(columns={"weight": y}), y) for y in "ab"]
    twins[0].screen(shards, out.with_name("twins"))
    with pytest.raises(HopcutError, match="another model"):
        twins[1].screen(shards, out.with_name("twins"))
    with pytest.raises(HopcutError, match="is not empty"):
        hopcut.load(folder).screen(shards, shards)


def test_a_cluster_gives_one_file_s_local_rows(cli, folder, library, client):
    address = client.scheduler.address
    local, remote = (
        cli("embed", folder, library, *more) for more in ([], ["--scheduler", address])
    )
    assert local[:2] == remote[:2] and remote[2].count("warning: ") == 3


def test_a_cluster_gives_the_local_shards_though_a_worker_is_killed(
    folder, shards, client, tmp_path
):
    model, out = hopcut.load(folder), tmp_path / "out"
    model.screen(shards, tmp_path / "local")
    victim = next(iter(client.run(os.getpid).values()))

    class Killer(pytest.importorskip("distributed").WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if os.getpid() == victim and finish == "executing" and "one_thread" in key:
                os.kill(victim, signal.SIGKILL)

    client.register_plugin(Killer())
    model.screen(shards, out, scheduler=client)
    assert not psutil.pid_exists(victim)
    assert sorted(os.listdir(out)) == sorted(os.listdir(tmp_path / "local"))  # noqa: PTH208
    assert_frame_equal(pd.read_parquet(out), pd.read_parquet(tmp_path / "local"))
    assert (pd.read_parquet(out).error != "").sum() == 8


@pytest.mark.skipif(not crew.CAN_FORK, reason="needs fork")
def test_a_user_s_forked_process_can_predict(folder, tmp_path):
    model, out = hopcut.load(folder), tmp_path / "out.csv"
    torch.set_num_threads(2)
    torch.ones(10**6).sin()  # Starts OpenMP's threads.
    context = multiprocessing.get_context("fork")
    table = substituted_table(300)
    child = context.Process(target=model.screen, args=(table, out), daemon=True)
    child.start()
    child.join(300)
    assert child.exitcode == 0 and pd.read_csv(out).weight_pred.count() == 300
