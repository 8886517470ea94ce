"""``hopcut.train``."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from hopcut._data.roles import Roles, several
from hopcut._data.sources import Source, open_data
from hopcut._data.split import Split
from hopcut._data.study import Study
from hopcut._errors import HopcutError
from hopcut._io.table import Table
from hopcut._model.folder import Contents
from hopcut._settings.choices import merge_choices
from hopcut._training import team
from hopcut._training.hardware import find_device, thread_budget
from hopcut._workflow.fine_tuning import Start
from hopcut._workflow.fit import fit
from hopcut._workflow.held_out import TestFile
from hopcut._workflow.model import Model, load
from hopcut._workflow.plan import Plan
from hopcut._workflow.results import Results
from hopcut._workflow.run import Run
from hopcut._workflow.run_folder import RunFolder


def train(
    data: Source,
    targets: str | Sequence[str] = (),
    *,
    smiles_column: str | None = None,
    sheet: str | None = None,
    task: str | Sequence[str] = (),
    log_targets: str | Sequence[str] = (),
    positive_classes: str | Sequence[str] = (),
    extra_inputs: str | Sequence[str] = (),
    weight_column: str | None = None,
    balance: bool = False,
    model: str | None = None,
    settings: Mapping[str, Any] | None = None,
    init: Model | str | os.PathLike[str] | None = None,
    split: str | None = None,
    split_column: str | None = None,
    split_sizes: Sequence[float] | None = None,
    date_column: str | None = None,
    date_format: str | None = None,
    test_file: Source | None = None,
    test_sheet: str | None = None,
    folds: int | None = None,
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
    named = {
        "model": model, "epochs": epochs, "batch_size": batch_size, "seed": seed,
        "ensemble": ensemble, "balance": balance or None,
    }  # fmt: skip
    chosen = merge_choices([*named.items(), *(settings or {}).items()])
    if output is None and (resume or overwrite):
        raise HopcutError("resume and overwrite would have no effect without an output folder")
    if test_file is None and test_sheet is not None:
        raise HopcutError("--test-sheet would have no effect without --test-file")
    path = None if output is None else Path(output).expanduser()
    # Of several processes, only the first looks at the folder, writes to it and shows progress.
    folder = team.from_leader(partial(RunFolder, path, resume, overwrite)) if path else None
    progress &= not team.rank()
    hardware, start = find_device(device), _start(init)

    opened = open_data(data, smiles_column, sheet)
    of_molecules, inputs = isinstance(opened, Table), several(extra_inputs)
    inputs = start.check(of_molecules, inputs) if start else inputs
    plan = Plan(chosen, of_molecules, start)
    _, training, molecules = plan.settings()
    if not isinstance(opened, Table) and not (split or split_column or date_column or folds):
        split_column = opened.split_column
    division = Split.choose(
        of_molecules, split, split_column, split_sizes, date_column, date_format, folds,
        test_file is not None,
    )  # fmt: skip
    roles = Roles(
        smiles_column, several(targets), several(task), several(log_targets), inputs, weight_column,
        several(positive_classes), start.ensemble.description.targets if start else (),
    )  # fmt: skip

    with thread_budget(threads):
        study = Study.of(opened, roles, division, molecules, training.seed, progress)
        descriptions, test = plan.describe(study), None
        if test_file is not None:
            test = TestFile.read(test_file, test_sheet, descriptions[-1], progress)
            descriptions[-1] = test.noted_in(descriptions[-1])
        results = Results(study, test)
        study.announce()
        if (
            len({description.model_dump_json() for description in team.gathered(descriptions[-1])})
            > 1
        ):
            raise HopcutError("the processes were given different data or settings")
        earlier = (
            team.from_leader(partial(folder.earlier_work, descriptions[-1])) if folder else None
        )
        if isinstance(earlier, Contents):
            return Model(earlier, hardware)
        if folder:
            table_bytes = int(study.samples.table.frame.memory_usage().sum())
            team.from_leader(partial(folder.check_room, descriptions[-1], table_bytes))
        run = Run(descriptions, hardware, start, None if team.rank() else folder, earlier, progress)
        with run.bar:
            for each, description in zip([*study.folds, study], descriptions, strict=True):
                results.add(each, fit(each, description, run))
        contents = results.contents(run.finished)
        if path:
            contents = team.from_leader(partial(_saved, contents, path))
    return Model(contents, hardware)


def _saved(contents: Contents, path: Path) -> Contents:
    """As it is read back, so that the report is not drawn again."""
    contents.write(path)
    return Contents.read(path)


def _start(init: Model | str | os.PathLike[str] | None) -> Start | None:
    if init is None:
        return None
    earlier = init if isinstance(init, Model) else load(init)
    return Start(earlier._ensemble, earlier._contents.digest)
