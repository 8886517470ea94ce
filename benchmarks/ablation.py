"""What each part of the hopcut model earns on one data set. The test part is never scored."""

from statistics import mean
from typing import Annotated, Any

import torch
import typer

from hopcut._settings.choices import choose_settings, parse_assignment
from hopcut._training.inference import network_outputs
from hopcut._training.metrics import score
from hopcut._training.splits import VAL
from hopcut._training.targets import decode
from hopcut._workflow.sources import open_data
from hopcut._workflow.study import Study
from hopcut._workflow.train import new_trainer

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


def validation_score(study: Study, chosen: dict[str, Any], metric: str) -> float:
    description = study.describe(*choose_settings(chosen))
    trainer = new_trainer(study, description, torch.device("cpu"), None)
    list(trainer.epochs())
    targets, val = description.targets, study.labelled(VAL)
    predictions = decode(targets, network_outputs(trainer.network, trainer.problem.data, val))
    return score(targets, predictions, study.labels[val])[targets[0].name][metric]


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
    opened = open_data(data, None)
    studies = [
        Study.of(opened, None, [target], [], None, None, None, seed, False) for seed in range(seeds)
    ]
    print(f"| Left out | Validation {metric} | Each seed |\n|---|---|---|")
    for name in only or VARIANTS:
        scores = [
            validation_score(study, chosen | VARIANTS[name] | {"seed": seed}, metric)
            for seed, study in enumerate(studies)
        ]
        each = ", ".join(f"{value:.3f}" for value in scores)
        print(f"| {name} | {mean(scores):.3f} | {each} |", flush=True)


typer.run(main)
