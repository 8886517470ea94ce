"""The manual's examples run, its links lead somewhere, and its reference is the code's."""

import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import networkx as nx
import pytest
import torch
from sklearn.model_selection import GridSearchCV
from torch_geometric.utils import from_networkx

import hopcut
from hopcut._data.sources import open_data
from hopcut._io.output import write_table
from hopcut._settings.choices import Settings, choose_settings
from hopcut._training.schedule import Schedule
from tests import benchmark_files
from tests.graphs import rook, shrikhande
from tests.tables import sample_table, train

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# What needs a cluster, a download or the public data sets has tests of its own.
ELSEWHERE = re.compile(r"--scheduler|SLURMCluster|reproduce (?!csl --set)\w|zinc/")
TABLES = {
    "solubility.csv", "measurements.xlsx", "new-measurements.csv", "new.csv", "few.csv",
    "assay.csv", "DATA", "library/a.csv",
}  # fmt: skip


def examples(page):
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M):
        if language == "sh":
            commands = [line for line in code.splitlines() if line.startswith("hopcut ")]
            yield from ((language, line) for line in commands if not ELSEWHERE.search(line))
        elif not ELSEWHERE.search(code):
            yield language, code


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    root, table = tmp_path_factory.mktemp("manual"), sample_table()
    table = table.assign(
        toxic=table.aromatic,
        **dict.fromkeys(["logS", "activity", "pKi", "pIC50"], table.weight / 50),
    )
    (root / "library").mkdir()
    for name in TABLES:
        write_table([table], root / name)
    model = train(table, "logS", output=root / "logd-model")
    for name in ("candidates.sdf", "new.sdf", "best-ten.smi", "library.smi.gz"):
        model.predict(table.smiles[:3], output=root / name)
    for name in ("graphs.g6", "pairs.g6"):
        benchmark_files.write(
            root / name, benchmark_files.lines(map(benchmark_files.graph6, [rook(), shrikhande()]))
        )
    benchmark_files.tu_files(root / "PROTEINS", "PROTEINS")
    return root, table


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda page: page.name)
def test_examples_run(page, files, cli, tmp_path, monkeypatch):
    root, table = files
    monkeypatch.chdir(shutil.copytree(root, tmp_path / "work"))
    monkeypatch.setattr(Schedule, "has_run_out", property(lambda schedule: schedule._done > 0))
    if page.name != "training.md":
        shutil.copytree("logd-model", "MODEL")
    dataset = [from_networkx(graph) for graph in benchmark_files.GRAPHS]
    for data in dataset:
        data.x = torch.randn(data.num_nodes, 7)
    names = {
        "hopcut": hopcut, "nx": nx, "GridSearchCV": GridSearchCV, "frame": table,
        "smiles": table.smiles, "y": table.logS, "a": rook(), "b": shrikhande(),
        "dataset": dataset, "model": hopcut.load("logd-model"),
    }  # fmt: skip
    for language, code in examples(page):
        if language == "sh":
            status, _, err = cli(*shlex.split(code, comments=True)[1:])
            assert status == 0, (code, err)
        elif language == "python":
            shutil.rmtree("logs-model", ignore_errors=True)
            exec(code, names)
        elif language == "toml":
            assert choose_settings(tomllib.loads(code)).network.model in code
        else:
            Path("one.jsonl").write_text(code)
            assert len(open_data("one.jsonl", None).graphs.neighbours) == 2 * len(
                json.loads(code)["edges"]
            )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.is_file(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings}


def test_the_public_interface_is_the_reference_s():
    """Once released, a line there may be added to but not taken away."""
    script = runpy.run_path(str(ROOT / "docs" / "reference.py"))
    assert script["page"]() == script["PAGE"].read_text("utf-8")
    public = {path.stem for path in Path(hopcut.__file__).parent.glob("[!_]*")}
    assert public == {"nn", "transforms", "py"}


def test_the_settings_are_those_of_their_page():
    listed = re.findall(r"^\| `(\w+)`", (ROOT / "docs" / "settings.md").read_text("utf-8"), re.M)
    groups = Settings.__annotations__.values()
    assert set(listed) == {name for group in groups for name in group.model_fields}


def test_a_missing_extra_names_its_command():
    code = "import sys; sys.modules['torch_geometric'] = None; import hopcut.transforms"
    failed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pip install 'hopcut[pyg]'" in failed.stderr.splitlines()[-1]
