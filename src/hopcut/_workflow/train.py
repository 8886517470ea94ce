"""``hopcut.train``."""

import json
import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from hopcut._errors import HopcutError
from hopcut._io.output import as_text
from hopcut._settings.choices import check_needed, choose_settings, merge_choices
from hopcut._training.checkpoint import Checkpoint
from hopcut._training.hardware import find_device, thread_budget
from hopcut._training.inference import network_outputs
from hopcut._training.loop import Trainer, best_epoch, seeded
from hopcut._training.loss import Loss
from hopcut._training.metrics import score
from hopcut._training.problem import Problem
from hopcut._training.splits import PARTS, TEST, TRAIN, VAL
from hopcut._training.targets import decode, standardise
from hopcut._workflow.description import Description
from hopcut._workflow.folder import HISTORY, METRICS, PREDICTIONS, Contents
from hopcut._workflow.model import Model
from hopcut._workflow.predictions import prediction_table
from hopcut._workflow.progress import progress_bar
from hopcut._workflow.run_folder import RunFolder, history_text
from hopcut._workflow.sizes import affordable
from hopcut._workflow.sources import Source, open_data
from hopcut._workflow.study import Study

log = logging.getLogger("hopcut")


def train(
    data: Source,
    targets: str | Sequence[str] = (),
    *,
    smiles_column: str | None = None,
    sheet: str | None = None,
    task: str | Sequence[str] = (),
    model: str | None = None,
    settings: Mapping[str, Any] | None = None,
    split: str | None = None,
    split_column: str | None = None,
    split_sizes: Sequence[float] | None = None,
    epochs: int | None = None,
    batch_size: int | None = None,
    seed: int | None = None,
    ensemble: int | None = None,
    output: str | os.PathLike[str] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    device: str = "cpu",
    progress: bool = True,
) -> Model:
    """Train on a file or DataFrame of SMILES and measurements, or on graphs with labels.

    The arguments are the options of ``hopcut train``, with ``settings`` for ``--set``. With
    ``output`` the model is saved in that folder, as is a checkpoint after each epoch.
    """
    named = {"model": model, "epochs": epochs, "batch_size": batch_size, "seed": seed}
    chosen = merge_choices([*named.items(), *(settings or {}).items()])
    network, training = choose_settings(chosen)
    if ensemble not in {None, 1}:
        raise HopcutError(f"ensemble must be 1, not {ensemble}: a model is one network")
    if output is None and (resume or overwrite):
        raise HopcutError("resume and overwrite would have no effect without an output folder")
    folder = None if output is None else RunFolder(Path(output).expanduser(), resume, overwrite)
    hardware = find_device(device)

    with thread_budget(threads):
        study = Study.of(
            open_data(data, smiles_column, sheet), smiles_column, _several(targets), _several(task),
            split, split_column, split_sizes, training.seed, progress,
        )  # fmt: skip
        regression = any(target.task == "regression" for target in study.targets)
        check_needed(chosen, study.samples.node_level, regression)
        description = study.describe(affordable(network, study.samples, chosen), training)
        study.announce()
        earlier = folder.earlier_work(description) if folder else None
        if isinstance(earlier, Contents):
            return Model(earlier, hardware)
        trainer = new_trainer(study, description, hardware, earlier)
        _run(trainer, description, folder, progress)
        contents = _results(study, description, trainer)
    if folder:
        contents.write(folder.path)
    return Model(contents, hardware)


def _several(names: str | Sequence[str] | None) -> list[str]:
    if names is None:
        return []
    return [str(name) for name in ([names] if isinstance(names, str | int) else names)]


def new_trainer(
    study: Study, description: Description, device: torch.device, checkpoint: Checkpoint | None
) -> Trainer:
    targets, settings = description.targets, description.training
    problem = Problem(
        description.structure(study.samples.graphs, torch.get_num_threads()),
        standardise(targets, study.labels),
        Loss(targets, settings.regression_loss),
        study.labelled(TRAIN),
        study.labelled(VAL),
        description.node_level,
    )
    with seeded(settings.seed, 0, device):
        trainer = Trainer(description.new_network().to(device), problem, settings)
    if checkpoint:
        trainer.restore(checkpoint)
    return trainer


def _run(trainer: Trainer, description: Description, folder: RunFolder | None, shown: bool) -> None:
    done, total = len(trainer.history), description.training.epochs
    with progress_bar(
        trainer.epochs(), "training", "epoch", shown, initial=done, total=total
    ) as bar:
        for epoch in bar:
            if folder:
                folder.record(trainer.checkpoint(), description)
            losses = {"train_loss": epoch.train_loss, "val_loss": epoch.val_loss}
            bar.set_postfix({k: v for k, v in losses.items() if v is not None}, refresh=False)
    log.info("kept epoch %d of %d", best_epoch(trainer.history).epoch, total)


def _results(study: Study, description: Description, trainer: Trainer) -> Contents:
    network, data, targets = trainer.network, trainer.problem.data, description.targets
    predictions = decode(targets, network_outputs(network, data, np.arange(len(data))))
    metrics: dict[str, Any] = {}
    for part in (VAL, TEST):
        kept = study.labelled(part)
        metrics[PARTS[part]] = score(targets, [p[kept] for p in predictions], study.labels[kept])
    metrics["parameters"] = network.parameter_count
    metrics["best_epoch"] = best_epoch(trainer.history).epoch
    table = prediction_table(study.samples, targets, predictions, study.parts_to_write)
    records = {
        METRICS: json.dumps(metrics, indent=1, ensure_ascii=False) + "\n",
        HISTORY: history_text(trainer.history),
        PREDICTIONS: as_text(table),
    }
    weights = {name: tensor.cpu().contiguous() for name, tensor in network.state_dict().items()}
    return Contents(description, weights, {name: text.encode() for name, text in records.items()})
