"""Write docs/results.md from the results of ``hopcut reproduce`` in benchmarks/results/papers."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from hopcut._reproduce.measurement import Measurement
from hopcut._reproduce.recipes import RECIPES
from hopcut._reproduce.request import Request
from hopcut._reproduce.row import Row
from hopcut._reproduce.summary import not_run, rows_of
from hopcut._reproduce.table import markdown

RESULTS, DOCS = Path(__file__).parent / "results" / "papers", Path(__file__).parents[1] / "docs"
MOST_SEEDS = 10
FURTHER = [
    Request("qm9", ["kp-gin+"], chosen={"virtual_node": True}),
    Request("zinc", ["kp-gin+"], chosen={"epochs": 180}),
    Request("zinc", ["hopcut"], full=True),
]
"""Beside each recipe's default rows and hopcut's"""
INTRODUCTION = """\
# Results

Our figures beside those of KP-GNN (Feng et al. 2022) and SAGNN (Zeng et al. 2023). [Reproducing the
papers](reproduce.md) explains the columns, the budgets, and how the settings were chosen. **Nearly
all runs are far shorter than the published ones, and use hopcut's optimiser.** Each ran on one
core of an AMD EPYC (Zen 3). The commands also need [the data](reproduce.md#data).

`python -m benchmarks.results_page` writes this page from `benchmarks/results/papers`.
"""


def stored(request: Request) -> Iterator[tuple[list[Row], list[Path]]]:
    """Each trial's rows, from as many seeds as have run, and their files."""
    for trial in request.trials():
        points = [
            [*takewhile(Path.exists, (RESULTS / f"{run.name}.json" for run in runs))]
            for runs in replace(request, seeds=MOST_SEEDS).runs(trial)
        ]
        if all(points):
            found = [[*map(Measurement.read, paths)] for paths in points]
            yield rows_of(request, trial, found), [path for paths in points for path in paths]
        elif not request.models:
            yield not_run(request, trial), []


def requests(name: str) -> list[Request]:
    further = [request for request in FURTHER if request.name == name]
    return [Request(name), Request(name, ["hopcut"]), *further]


def command(request: Request, rows: list[Row]) -> str:
    seeds = max(row.seeds for row in rows)
    options = [f"--model {model}" for model in request.models] + ["--full"] * request.full
    options += [f"--set {name}={str(value).lower()}" for name, value in request.chosen.items()]
    options += [f"--seeds {seeds}"] * (seeds > 1 or request.full)
    return " ".join(["hopcut reproduce", request.name, *options])


def section(name: str, draw: bool) -> str:
    recipe, rows, commands = RECIPES[name], [], []
    for request in requests(name):
        if own := [row for found, _ in stored(request) for row in found]:
            rows += own
            commands.append(command(request, own))
    tasks = list(dict.fromkeys(row.task for row in rows))
    body = markdown(sorted(rows, key=lambda row: tasks.index(row.task)), "###")
    if recipe.plot and all(row.seeds for row in rows):
        body = f"![{recipe.summary}]({name}.png)\n"
        if draw:
            (DOCS / f"{name}.png").write_bytes(recipe.plot(rows))
    about = " ".join([f"{recipe.summary}.", *recipe.notes])
    return "\n".join([f"## `{name}`\n\n{about}\n\n```sh", *commands, "```\n", body])


def page(draw: bool = False) -> str:
    return "\n".join([INTRODUCTION, *(section(name, draw) for name in RECIPES)])


if __name__ == "__main__":
    (DOCS / "results.md").write_text(page(draw=True), encoding="utf-8")
