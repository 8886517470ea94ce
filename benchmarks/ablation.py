"""What each part of the hopcut model earns on one data set. The test part is never scored."""

from statistics import mean
from typing import Annotated, Any

import torch
import typer

from hopcut._data.roles import Roles
from hopcut._data.sources import open_data
from hopcut._data.split import Split
from hopcut._data.study import Study
from hopcut._io.table import Table
from hopcut._settings.choices import parse_assignment
from hopcut._training.metrics import score
from hopcut._training.splits import VAL
from hopcut._workflow.fit import fit
from hopcut._workflow.plan import Plan
from hopcut._workflow.run import Run

WALKS = dict.fromkeys(["global_encoding", "ego_encoding", "cut_encoding"], False)
ONE_HOP = {"hops": 1}
SWITCHES = ["path_encoding", "peripheral_encoding", *WALKS, "ring_encoding"]
VARIANTS: dict[str, dict[str, Any]] = {
    "nothing": {},
    "hops 2 to 4": ONE_HOP,
    **{switch: {switch: False} for switch in SWITCHES},
    "all three walk encodings": WALKS,
    "everything": ONE_HOP | dict.fromkeys(SWITCHES, False),
}


def validation_score(data: str, target: str, chosen: dict[str, Any], metric: str) -> float:
    opened = open_data(data, None)
    of_molecules = isinstance(opened, Table)
    plan = Plan({"ensemble": 1} | chosen, of_molecules)
    split = Split.choose(of_molecules, column=None if of_molecules else opened.split_column)
    molecules = plan.settings().molecules
    study = Study.of(opened, Roles(targets=[target]), split, molecules, chosen["seed"], False)
    (description,) = plan.describe(study)
    val = study.labelled(VAL)
    forecast = fit(study, description, Run([description], torch.device("cpu"))).forecast[val]
    (scores,) = score(study.targets, forecast.values, study.labels[val].measured).values()
    return scores[metric]


def main(
    data: str,
    target: str = "y",
    metric: str = "rmse",
    seeds: Annotated[int, typer.Option(min=1, help="Each has its own split and weights.")] = 2,
    only: Annotated[list[str] | None, typer.Option(help="A row's name. Repeatable.")] = None,
    assignments: Annotated[list[str] | None, typer.Option("--set")] = None,
) -> None:
    torch.set_num_threads(1)
    chosen = dict(map(parse_assignment, assignments or []))
    print(f"| Left out | Validation {metric} | Each seed |\n|---|---|---|")
    for name in only or VARIANTS:
        scores = [
            validation_score(data, target, chosen | VARIANTS[name] | {"seed": seed}, metric)
            for seed in range(seeds)
        ]
        each = ", ".join(f"{value:.3f}" for value in scores)
        print(f"| {name} | {mean(scores):.3f} | {each} |", flush=True)


typer.run(main)
