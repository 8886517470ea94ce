"""Running what a request asks for."""

import logging
from dataclasses import dataclass, field
from pathlib import Path

import llvmlite.binding
import torch

from hopcut._errors import HopcutError, located
from hopcut._io.atomic import write_atomically
from hopcut._io.files import missing_path
from hopcut._reproduce.bench import Bench
from hopcut._reproduce.data.dataset import Dataset
from hopcut._reproduce.data.sources import Loader, Sources
from hopcut._reproduce.journal import Journal
from hopcut._reproduce.measurement import Measurement
from hopcut._reproduce.recipe import Trial
from hopcut._reproduce.request import Request, Run
from hopcut._reproduce.row import Row
from hopcut._reproduce.summary import not_run, rows_of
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
) -> tuple[list[Row], list[str]]:
    """The rows, and why some could not be run. If none could, that is an error."""
    plan = [(trial, request.runs(trial)) for trial in request.trials()]
    if data_dir is not None and not data_dir.is_dir():
        raise missing_path("folder", data_dir)
    for trial, _ in plan:
        if not (request.scores_test or trial.protocol.validates):
            raise HopcutError(
                f"--no-test cannot go with {trial.task}, which has no validation part"
            )
    runner = _Runner(request, Sources(data_dir), output, resume, find_device(device), progress)
    rows: list[Row] = []
    failures: list[str] = []
    with thread_budget(threads):
        for number, (trial, points) in enumerate(plan, start=1):
            label = request.label(trial, points[0][0].shown)
            log.info("%d of %d: %s %s %s", number, len(plan), trial.task, trial.model, label)
            try:
                found = [[runner.measure(trial, run) for run in point] for point in points]
                rows += rows_of(request, trial, found)
            except HopcutError as error:
                if len(plan) > 1 and str(error) not in failures:
                    log.warning("%s", error)
                failures.append(str(error))
                rows += not_run(request, trial)
    if len(failures) == len(plan):
        raise HopcutError(failures[0])
    if (plot := request.recipe.plot) and not failures:
        write_atomically(output / f"{request.name}.png", plot(rows))
        log.info("the plot is %s", output / f"{request.name}.png")
    return rows, failures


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
            is_time = earlier.figures[0].metric == "time"
            if not is_time or earlier.hardware == _hardware(self.device):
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
            dataset = trial.data(self.sources)
            with located(f"the data of {trial.task}"):
                dataset.check()
            self._loaded = trial.data, dataset
        return self._loaded[1].only(trial.target) if trial.target else self._loaded[1]


def _hardware(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"{llvmlite.binding.get_host_cpu_name()}, {torch.get_num_threads()} thread(s)"
