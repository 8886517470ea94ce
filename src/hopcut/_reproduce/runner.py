"""Running what a request asks for."""

import logging
from dataclasses import dataclass, field
from pathlib import Path

import llvmlite.binding
import torch

from hopcut._errors import HopcutError
from hopcut._io.files import missing_path, write_atomically
from hopcut._reproduce.bench import Bench
from hopcut._reproduce.data.dataset import Dataset
from hopcut._reproduce.data.sources import Loader, Sources
from hopcut._reproduce.journal import Journal
from hopcut._reproduce.measurement import Measurement
from hopcut._reproduce.recipe import Trial
from hopcut._reproduce.request import Request, Run
from hopcut._reproduce.row import Row
from hopcut._reproduce.summary import label, rows_of
from hopcut._settings.choices import check_needed
from hopcut._training.hardware import find_device, thread_budget

log = logging.getLogger("hopcut")


def reproduce(
    request: Request,
    data_dir: Path | None,
    output: Path,
    resume: bool = False,
    threads: int | None = None,
    device: str = "cpu",
    progress: bool = False,
) -> list[Row]:
    plan = [(trial, request.runs(trial)) for trial in request.trials()]
    if data_dir is not None and not data_dir.is_dir():
        raise missing_path("folder", data_dir)
    if not request.scores_test and not all(t.protocol.validates for t, _ in plan):
        raise HopcutError(f"--no-test would have no effect: {request.name} has no validation part")
    runner = _Runner(request, Sources(data_dir), output, resume, find_device(device), progress)
    rows = []
    with thread_budget(threads):
        for number, (trial, points) in enumerate(plan, start=1):
            log.info(
                "%d of %d: %s", number, len(plan), f"{trial.task} {trial.model} {label(trial)}"
            )
            rows += rows_of(trial, [[runner.measure(trial, run) for run in p] for p in points])
    if plot := request.recipe.plot:
        write_atomically(output / f"{request.name}.png", plot(rows))
        log.info("the plot is %s", output / f"{request.name}.png")
    return rows


@dataclass
class _Runner:
    request: Request
    sources: Sources
    output: Path
    resume: bool
    device: torch.device
    progress: bool
    _loaded: tuple[Loader, Dataset] | None = None
    _fresh: set[str] = field(default_factory=set)

    def measure(self, trial: Trial, run: Run) -> Measurement:
        dataset, path = self._dataset(trial), self.output / f"{run.name}.json"
        tasks = {target.task for target in dataset.targets}
        check_needed(self.request.chosen, dataset.node_level, tasks)
        digest = dataset.digest()
        is_kept = (self.resume or run.name in self._fresh) and path.exists()
        if is_kept and (earlier := Measurement.read(path)).data_digest == digest:
            return earlier
        journal = Journal(self.output / f".{run.name}", digest, self.resume)
        scores_test = self.request.scores_test
        bench = Bench(dataset, run.settings, scores_test, journal, self.device, self.progress)
        figures = trial.protocol(bench)
        journal.save()
        totals = journal.totals
        found = Measurement(
            model=trial.model, task=trial.task, setting=run.shown, seed=run.settings.training.seed,
            data_digest=digest, figures=figures, parameters=totals.parameters, epochs=totals.epochs,
            cpu_seconds=round(totals.cpu_seconds, 1), seconds=round(totals.seconds, 1),
            hardware=_hardware(self.device),
        )  # fmt: skip
        found.write(path)
        journal.discard()
        self._fresh.add(run.name)
        return found

    def _dataset(self, trial: Trial) -> Dataset:
        if self._loaded is None or self._loaded[0] is not trial.data:
            self._loaded = trial.data, trial.data(self.sources)
        return self._loaded[1].only(trial.target) if trial.target else self._loaded[1]


def _hardware(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"{llvmlite.binding.get_host_cpu_name()}, {torch.get_num_threads()} thread(s)"
