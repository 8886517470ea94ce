"""The report and the explanation page, in Chromium."""

import json
import os
import shutil

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from selenium import webdriver

import hopcut
from tests.tables import SMALL, sample_table, substituted_table, train

MARKUP = '<img src="x.png" onerror="document.title=1"><script>document.title=1</script>$\\x$'


@pytest.fixture(scope="module")
def browser():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    flags = ["headless", "disable-gpu", "disable-quic", "disable-background-networking"]
    flags += ["disable-component-update", "disable-sync", "disable-dev-shm-usage"]
    for flag in flags + ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


def visit(browser, path):
    """The page's text, once it is shown to be whole and quiet."""
    browser.get_log("performance")
    browser.get(path.as_uri())
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = [e["params"]["request"] for e in events if e["method"].endswith("requestWillBeSent")]
    assert {r["url"] for r in requests if not r["url"].startswith("data:")} == {path.as_uri()}
    assert browser.get_log("browser") == []
    assert browser.execute_script("return [...document.images].every(i => i.naturalWidth > 100)")
    assert browser.title.startswith("hopcut") and not browser.find_elements("tag name", "script")
    return browser.find_element("tag name", "body").text


def pictures(browser):
    return [image.get_attribute("alt") for image in browser.find_elements("tag name", "img")]


def test_the_report_shows_scores_plots_mistakes_and_problems(browser, tmp_path):
    table = substituted_table(200).drop_duplicates("smiles").reset_index(drop=True)
    table["part"] = np.resize(["train", "train", "val", "test"], len(table))
    repeat = table[:1].assign(logp=99, part="test")
    table = pd.concat([table, repeat, repeat.assign(smiles=MARKUP)], ignore_index=True)
    table = table.assign(name=MARKUP, flag=table.nitro > 0).rename(columns={"flag": MARKUP})
    model = train(table, ["logp", MARKUP], split_column="part", settings=SMALL, ensemble=2)
    model.save(tmp_path)
    text = visit(browser, tmp_path / "report.html")

    rows = pd.read_csv(tmp_path / "predictions.csv").query("split == 'test'")
    mean = table.logp[table.part == "train"].mean()
    assert f"hopcut {model.metrics['test']['logp']['rmse']:#.3g}" in text
    assert f"Training mean {((rows.logp - mean) ** 2).mean() ** 0.5:#.3g}" in text
    assert "Fingerprint forest" in text and "Measured 99.0" in text
    assert f"All {len(rows)} {rows.logp.between(rows.logp_low, rows.logp_high).mean():.0%}" in text
    for problem in ("could not be used", "conflicting labels", "were also trained on"):
        assert f"{problem}: 1" in text
    assert f"\n{MARKUP}\n" in text
    assert {
        "Predicted against measured", "ROC curve", "Precision and recall", "Learning curves",
        "Error against similarity", table.smiles[0],
    } <= set(pictures(browser))  # fmt: skip


def test_the_report_of_several_classes(browser, tmp_path):
    table = sample_table().replace("amine", MARKUP)
    train(table, "family", folds=2, output=tmp_path)
    assert "over 2 folds" in visit(browser, tmp_path / "report.html")
    assert "Confusion" in pictures(browser)


def test_the_report_of_graphs_with_many_targets(browser, tmp_path):
    graphs = [
        nx.Graph(nx.path_graph(n), **{f"y_{k}": n + k / 20 for k in range(1, 15)})
        for n in range(2, 32)
    ]
    train(graphs, (), output=tmp_path)
    text = visit(browser, tmp_path / "report.html")
    assert "The other 2 targets" in text and "forest" not in text


@pytest.mark.parametrize(
    ("options", "caveat"),
    [({"split": "none"}, "nothing says how good"), ({"split_sizes": (8, 92, 0)}, "flatter")],
)
def test_the_report_says_when_nothing_was_tested(options, caveat, browser, tmp_path):
    train(sample_table(), "weight", output=tmp_path, **{"split": "random"} | options)
    assert caveat in visit(browser, tmp_path / "report.html")


def test_the_explanation_page(browser, folder, tmp_path):
    table = pd.DataFrame({"name": MARKUP, "smiles": ["OCCc1ccc(Cl)cc1", MARKUP]})
    found = hopcut.load(folder).explain(table, "weight", output=tmp_path / "page.html").iloc[0]
    text = visit(browser, tmp_path / "page.html")
    assert text.splitlines().count(MARKUP) == 3 and "No prediction of weight" in text
    assert f"Remainder {found.remainder:+#.3g}".rstrip(".") in text
    assert len(pictures(browser)) == 2
