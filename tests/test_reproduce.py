import json
import shutil

import numpy as np
import pytest

from benchmarks import results_page
from hopcut._reproduce import journal
from hopcut._reproduce.bench import Bench
from hopcut._reproduce.data import expressiveness, properties
from hopcut._reproduce.measurement import Figure, Measurement
from hopcut._reproduce.protocols import ten_folds
from hopcut._reproduce.protocols.collisions import share_alike
from hopcut._reproduce.protocols.paired import BY_ROUNDING, FAILURES, t_squared
from hopcut._reproduce.recipes import RECIPES
from hopcut._reproduce.request import Request
from hopcut._reproduce.summary import rows_of
from hopcut._training.loop import Trainer
from tests import benchmark_files

SHORT = "--epochs", 1, "--set", "width=8"
ZINC = "zinc", "--model", "sagin", "--set", "width=8", "--set", "layers=1"


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    return benchmark_files.data_dir(tmp_path_factory.mktemp("data"))


@pytest.fixture
def reproduce(cli, data_dir, monkeypatch):
    monkeypatch.setattr(properties, "SIZES", {part: (range(15, 17), 6) for part in range(3)})
    monkeypatch.setattr(expressiveness, "REGULAR_SIZES", (20, 40))
    monkeypatch.setattr(expressiveness, "REGULAR_GRAPHS", 10)
    monkeypatch.setattr(expressiveness, "CSL_SKIPS", (2, 3))

    def run(*arguments):
        status, out, err = cli("reproduce", *arguments, "--data-dir", data_dir, "--json")
        assert status == 0, err
        return json.loads(out)["rows"]

    return run


@pytest.mark.parametrize("ours", [False, True])
@pytest.mark.parametrize("name", RECIPES)
def test_every_recipe_runs(name, ours, reproduce):
    trial = Request(name, ["hopcut"] * ours).trials()[0]
    own = [part for key, value in trial.own.items() for part in ("--set", f"{key}={value}")]
    picked = "--model", trial.model, "--only", trial.task, "--table", trial.table, *own
    size = {"regular": (), "qm9": ("--epochs", 1, "--set", "width=16")}.get(name, SHORT)
    rows = reproduce(name, *picked, *size)
    assert all(np.isfinite(row["ours"]) and row["model"] == trial.model for row in rows)
    assert set(trial.published.values()) <= {row["published"] for row in rows}
    assert rows[0]["parameters"] > 0 and rows[0]["epochs"] == (name != "regular")


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("name", RECIPES)
def test_every_row_has_valid_settings_of_its_own(name, full):
    for models in ([], ["hopcut"]):
        request = Request(name, models, full=full)
        runs = [(t.table, r) for t in request.trials() for p in request.runs(t) for r in p]
        assert len({(table, run.name) for table, run in runs}) == len(runs) > 0
        if not full and name not in {"brec", "timing"}:
            assert {run.settings.training.schedule for _, run in runs} == {"cosine"}


def test_the_list(cli):
    listed = {r["name"]: r for r in json.loads(cli("reproduce", "--json")[1])["recipes"]}
    assert listed["sr25"]["runs"] == 2 * 4 * 2 + 6 and listed["tu"]["full_runs"] == 15 * 36 + 10
    assert all(name in cli("reproduce")[1] for name in RECIPES)


def test_a_setting_picks_rows_or_makes_new_ones():
    picked = Request("csl", chosen={"hops": "2", "kernel": "gd"}).trials()
    assert [trial.published[""] for trial in picked] == [22.7, 52.7]
    new = Request("csl", ["k-gin"], chosen={"hops": "6"}).trials()
    assert [(t.own["kernel"], t.published) for t in new] == [("spd", {}), ("gd", {})]
    both = Request("csl", ["kp-gin", "hopcut"], chosen={"hops": "2"}).trials()
    assert [trial.model for trial in both] == ["kp-gin", "kp-gin", "hopcut"]
    deeper = Request("counting", ["kp-gin+"], ["star"], "7", {"hops": "5"})
    labels = [deeper.label(t, deeper.runs(t)[0][0].shown) for t in deeper.trials()]
    assert labels == [f"hops=5 layers=5 path_encoding={paths}" for paths in ("false", "true")]


def test_recipes_share_equal_runs():
    def name(recipe, **chosen):
        request = Request(recipe, ["sagin"], ["ZINC"], chosen=chosen)
        return request.runs(request.trials()[0])[0][0].name

    assert name("zinc") == name("sagnn-radius", ego_radius=3) == name("sagnn-depth", layers=6)
    assert name("zinc") != name("sagnn-radius", ego_radius=2)


def test_peripheral_subgraphs_tell_rook_from_shrikhande(reproduce):
    rows = reproduce("sr25", "--set", "hops=1", "--set", "kernel=spd", "--epochs", 40)
    found = [(row["model"], row["ours"], row["ceiling"], row["selected_on_test"]) for row in rows]
    assert found == [
        ("k-gin", 50, None, True), ("k-gin", 50, 50, False),
        ("kp-gin", 100, None, True), ("kp-gin", 100, 100, False),
    ]  # fmt: skip


def test_brec_counts_only_pairs_that_differ(reproduce):
    rows = reproduce("brec", "--model", "hopcut", "--epochs", 2, "--set", "hops=2")
    found = {row["variant"]: row["ours"] for row in rows if row["ours"]}
    assert found == {"": 1, "basic": 1} and {FAILURES, BY_ROUNDING} < {r["variant"] for r in rows}


def test_t_squared_and_shares(rng):
    differences = rng.normal(1, 2, (32, 3))
    mean = differences.mean(0)
    assert t_squared(differences) == pytest.approx(
        mean @ np.linalg.inv(np.cov(differences.T)) @ mean
    )
    assert t_squared(np.zeros((32, 3))) == 0 and t_squared(np.ones((32, 3))) > 1e6
    assert share_alike(np.c_[[0, 0, 1e-6, 1e-4, 1]]) == 3 / 10


def test_the_simulation_is_drawn(reproduce, tmp_path):
    rows = reproduce("regular", "-o", tmp_path)
    shares = {(row["setting"]["hops"], row["variant"]): row["ours"] for row in rows}
    assert shares[1, "graphs, n = 40"] == 1 and shares[4, "graphs, n = 40"] == 0
    assert (tmp_path / "regular.png").read_bytes().startswith(b"\x89PNG")


def test_the_rules_for_ten_folds(reproduce, monkeypatch):
    def fold(_, split, number):
        curve = [90, 10, 60] if number % 2 else [10, 80, 50]
        return {"curve": np.add(curve, not len(split.val)).tolist(), "val": [1], "test": [40]}

    monkeypatch.setattr(ten_folds, "_fold", fold)
    options = "tu", "--model", "sagin", "--only", "mutag"
    found = [
        (row["ours"], row["published"], row["selected_on_test"]) for row in reproduce(*options)
    ]
    assert found == [(40, None, False), (55, None, True), (85, 95.2, True)]
    assert [row["ours"] for row in reproduce(*options, "--full")] == [40, 56, 86]


def test_a_grid_is_chosen_both_ways():
    def point(hops, test, validation):
        figures = [Figure(metric="mae", values=[test], validation=validation)]
        zeros = dict.fromkeys(["seed", "parameters", "epochs", "cpu_seconds", "seconds"], 0)
        texts = dict.fromkeys(["model", "task", "data_digest", "hardware"], "")
        return [Measurement(figures=figures, setting={"hops": hops}, **zeros, **texts)]

    request = Request("counting", ["kp-gin+"], full=True)
    rows = rows_of(
        request, request.trials()[0], [point(1, 0.1, 0.9), point(2, 0.3, 0.2), point(3, 0.5, 0.5)]
    )
    found = [(row.label, row.published, row.selected_on_test) for row in rows]
    assert found == [("hops=1", 0.006, True), ("hops=2", None, False)]


def test_seeds_add_up_and_nothing_runs_twice(reproduce, monkeypatch):
    (one,) = reproduce(*ZINC, "--epochs", 1)
    (two,) = reproduce(*ZINC, "--epochs", 1, "--seeds", 2, "--resume")
    assert two["spread"] == pytest.approx(2**0.5 * abs(two["ours"] - one["ours"])) != 0
    monkeypatch.delattr(Trainer, "epochs")
    assert reproduce(*ZINC, "--epochs", 1, "--seeds", 2, "--resume") == [two]


def test_an_interrupted_run_resumes_to_the_same_figure(reproduce, monkeypatch, tmp_path):
    (whole,), optimise, calls = reproduce(*ZINC, "--epochs", 4), Trainer._optimise, []

    def failing(trainer, epoch, *rest):
        calls.append(epoch)
        if calls == [1, 2, 3]:
            raise ZeroDivisionError
        return optimise(trainer, epoch, *rest)

    monkeypatch.setattr(Trainer, "_optimise", failing)
    monkeypatch.setattr(journal, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(ZeroDivisionError):
        reproduce(*ZINC, "--epochs", 4, "-o", tmp_path)
    (resumed,) = reproduce(*ZINC, "--epochs", 4, "-o", tmp_path, "--resume")
    assert resumed["ours"] == whole["ours"] and calls == [1, 2, 3, 3, 4]
    assert [path.suffix for path in tmp_path.iterdir()] == [".json"]


@pytest.mark.parametrize("options", [ZINC, ("tu", "--model", "kp-gin", "--only", "MUTAG")])
def test_no_test_never_scores_the_test_part(options, reproduce, monkeypatch):
    score = Bench.score

    def watched(bench, network, metric, targets, samples):
        assert any(samples is split.val for split in bench.dataset.splits)
        return score(bench, network, metric, targets, samples)

    monkeypatch.setattr(Bench, "score", watched)
    (row,) = reproduce(*options, "--epochs", 1, "--no-test")
    assert row["ours"] is None and row["validation"] > 0


def test_the_table(cli, data_dir):
    out = cli("reproduce", *ZINC, "--epochs", 1, "--data-dir", data_dir)[1]
    assert (
        "## SAGNN, Table 2" in out and "| ZINC | `sagin` | width=8 layers=1 | MAE | 0.072 | " in out
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("zink", "did you mean 'zinc'"),
        ("zinc --model gin", "no model"),
        ("tu --only MUTAGG", "did you mean 'MUTAG'"),
        ("counting --table 9", "KP-GNN, Table 7"),
        ("zinc --set hops=3", "sagin: the setting 'hops' would have no effect"),
        ("zinc --set seed=3", "--seeds"),
        ("zinc --set schedule_epochs=3", "no effect: schedule is cosine"),
        ("zinc --seeds 0", "at least 1"),
        ("zinc --data-dir nowhere", "no folder"),
        ("zinc --data-dir .", "has no zinc12k"),
        ("zinc-full --data-dir .", "has no ZINC/raw/train.pickle"),
        ("sr25", "--data-dir"),
        ("sr25 --no-test", "no validation part"),
        ("regular --epochs 3", "nothing is trained"),
        ("regular --set pooling=max", "nothing is trained or pooled"),
        ("qm9 --only mu", "only with --full"),
        ("csl --set regression_loss=mae", "no effect on classes"),
        ("--full", "without a recipe"),
    ],
)
def test_mistakes(arguments, message, cli):
    status, out, err = cli("reproduce", *arguments.split())
    assert (status, out) == (1, "") and message in err


@pytest.mark.parametrize(
    ("arguments", "file", "content", "message"),
    [
        ("exp", "expressiveness/EXP.txt", "1\n1 0\n0 0\n", "whole pairs"),
        ("brec", "expressiveness/brec/cfi.g6", "C~\n", "cfi.g6 must hold whole pairs"),
        ("tu --only D&D --only PTC", "tu_gin/PTC/10fold_idx/test_idx-3.txt", "", "idx-3.txt must"),
        ("tu --only PTC", "tu_gin/PTC/10fold_idx/test_idx-3.txt", "0", "folds overlap"),
        ("zinc", "zinc12k/test.jsonl", '{"atoms": [0], "edges": [], "y": null}', "lacks a label"),
        ("molhiv", "molhiv/scaffold_valid.txt", "79", "overlap"),
        ("zinc-full", "ZINC/raw/train.pickle", "", "damaged"),
    ],
)
def test_damaged_data(arguments, file, content, message, cli, data_dir, tmp_path):
    shutil.copytree(data_dir, tmp_path / "data", ignore=shutil.ignore_patterns("full"))
    (tmp_path / "data" / file).write_text(content)
    options = "--model", "hopcut", "--data-dir", tmp_path / "data", *SHORT
    status, out, err = cli("reproduce", *arguments.split(), *options)
    assert status == 1 and message in err
    assert ("not run" in out and "epoch by validation" in out) if "D&D" in arguments else not out


def test_the_results_page_shows_every_stored_result():
    assert (results_page.DOCS / "results.md").read_text("utf-8") == results_page.page()
    requests = [request for name in RECIPES for request in results_page.requests(name)]
    shown = {path for r in requests for _, paths in results_page.stored(r) for path in paths}
    assert shown == set(results_page.RESULTS.glob("*.json"))
