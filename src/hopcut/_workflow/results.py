"""What a training run has to show: metrics, predictions and the findings for its report."""

import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

import numpy as np
import pandas as pd

from hopcut._data.problems import find_problems
from hopcut._data.study import Study
from hopcut._errors import listing
from hopcut._graphs.arrays import Ints
from hopcut._io.output import as_text
from hopcut._model import folder
from hopcut._model.description import Description
from hopcut._model.folder import Contents
from hopcut._model.predictions import prediction_table
from hopcut._report.findings import BASELINE_ROWS, Findings, Rows, Trial
from hopcut._training.calibration import FEWEST_ROWS
from hopcut._training.checkpoint import Progress
from hopcut._training.forecast import Forecast
from hopcut._training.labels import Labels
from hopcut._training.loop import best_epoch
from hopcut._training.metrics import Scores, score, summarise
from hopcut._training.splits import PARTS, TEST, TRAIN, VAL
from hopcut._workflow.fit import Fitted
from hopcut._workflow.held_out import TestFile
from hopcut._workflow.run_folder import history_table

log = logging.getLogger("hopcut")


class Results:
    """Takes each fold's fit, and last the one that is kept."""

    def __init__(self, study: Study, test: TestFile | None) -> None:
        self._study, self._test = study, test
        self._problems = find_problems(study, test.samples if test else None)
        self._fits: list[tuple[Study, Fitted]] = []

    def add(self, study: Study, fitted: Fitted) -> None:
        self._fits.append((study, fitted))

    def contents(self, networks: Sequence[Progress]) -> Contents:
        study, kept = self._fits[-1]
        description, records = kept.ensemble.description, {}
        _warn_of_uncalibrated([description], "the validation part")
        folds = [fitted.ensemble.description for _, fitted in self._fits[:-1]]
        _warn_of_uncalibrated(folds, "each fold's validation part")
        judged = self._fits[:-1] or self._fits
        val = [_trial(each, fitted, VAL) for each, fitted in judged]
        test = [_trial(each, fitted, TEST) for each, fitted in judged]
        if self._test:
            samples, forecast = self._test.samples, kept.ensemble.forecast(self._test.samples)
            test = [Trial(val[0].trained, Rows.of(samples, self._test.labels), forecast)]
            records[folder.TEST_PREDICTIONS] = prediction_table(samples, study.targets, forecast)
        records[folder.PREDICTIONS] = self._predictions()
        records[folder.HISTORY] = history = history_table(networks, description)

        metrics = _metrics(description, val, test) | {
            "parameters": sum(network.parameter_count for network in kept.ensemble.networks),
            "best_epoch": best_epoch(networks[-description.training.ensemble].history).epoch,
        }
        has_test = any(trial.held.labels.known.any() for trial in test)
        findings = Findings(
            study.samples.table.source, study.samples.noun, _summary(description),
            description.targets, description.calibrations, "test" if has_test else "validation",
            test if has_test else val, history, self._problems,
        )  # fmt: skip
        files: dict[str, bytes | Callable[[], bytes]] = {
            folder.METRICS: (json.dumps(metrics, indent=1, ensure_ascii=False) + "\n").encode(),
            folder.REPORT: Report(findings),
        }
        files |= {name: as_text(table).encode() for name, table in records.items()}
        return Contents(description, kept.ensemble.tensors(), files)

    def _predictions(self) -> pd.DataFrame:
        """Under cross-validation, each row's prediction is from the fold that never saw it."""
        study, forecast = self._study, self._fits[-1][1].forecast
        before: list[tuple[str, Any]] = [("split", np.array(PARTS)[study.parts])]
        if study.folds:
            fold = np.argmax([each.parts == TEST for each in study.folds], axis=0)
            held = [fit.forecast[np.flatnonzero(s.parts == TEST)] for s, fit in self._fits[:-1]]
            forecast = Forecast.joined(held)[np.argsort(np.argsort(fold, stable=True))]
            before = [("split", [PARTS[TEST]] * len(fold)), ("fold", pd.array(fold + 1, "Int64"))]
        return prediction_table(
            study.samples, study.targets, forecast, [] if study.has_split_column else before
        )


@dataclass(frozen=True)
class Report:
    """Drawn only when the model is saved. Unlike a closure, it can be pickled with an estimator."""

    findings: Findings

    def __call__(self) -> bytes:
        # Matplotlib and the forest take seconds to import.
        from hopcut._report.report import report_page

        return report_page(self.findings).encode()


def _trial(study: Study, fitted: Fitted, part: int) -> Trial:
    train, held = study.labelled(TRAIN), study.labelled(part)
    if len(train) > BASELINE_ROWS:
        train = _sample(train, study.labels)
    rows = Rows.of(study.samples, study.labels, held)
    return Trial(Rows.of(study.samples, study.labels, train, False), rows, fitted.forecast[held])


def _sample(rows: Ints, labels: Labels) -> Ints:
    """For each target, up to ``BASELINE_ROWS`` of its labelled rows."""
    order = np.random.default_rng(0).permutation(rows)
    return np.unique(np.concatenate([order[has][:BASELINE_ROWS] for has in labels.known[order].T]))


def _metrics(description: Description, val: list[Trial], test: list[Trial]) -> dict[str, Any]:
    targets = description.targets
    scores: dict[str, list[Scores]] = {
        part: [score(targets, t.forecast.values, t.held.labels.measured) for t in trials]
        for part, trials in (("val", val), ("test", test))
    }
    metrics: dict[str, Any] = {part: summarise(each, fmean) for part, each in scores.items()}
    if description.folds:
        for target in targets:
            defined = sum(None not in fold[target.name].values() for fold in scores["test"])
            if defined < description.folds:
                log.warning("only %d folds give all of the scores of %r", defined, target.name)
        metrics["spread"] = {part: summarise(each, stdev) for part, each in scores.items()}
        metrics["folds"] = [{"val": a, "test": b} for a, b in zip(*scores.values(), strict=True)]
    return metrics


def _warn_of_uncalibrated(models: Sequence[Description], part: str) -> None:
    pairs = [pair for m in models for pair in zip(m.targets, m.calibrations, strict=True)]
    for is_quantity, lack, consequence in (
        (True, "measured values", "there is no interval"),
        (False, "labels of two classes", "the probabilities are not calibrated"),
    ):
        if names := [
            t.name for t, c in pairs if (t.task == "regression") == is_quantity and not c.rows
        ]:
            log.warning(
                "for %s %s: that takes %d %s in %s",
                listing([*dict.fromkeys(names)]), consequence, FEWEST_ROWS, lack, part,
            )  # fmt: skip


def _summary(description: Description) -> dict[str, str]:
    network, training, molecules = description.network, description.training, description.molecules
    members = f"{training.ensemble} {network.model} network{'s' * (training.ensemble > 1)}"
    summary = {
        "Model": members + " and a Gaussian process" * molecules.gaussian_process,
        "Training": f"{training.epochs} epochs, seed {training.seed}"
        + ", classes balanced" * training.balance
        + ", fine-tuned" * bool(description.init),
        "Split": description.split + f", {description.folds} folds" * bool(description.folds),
    }
    if description.smiles_column:
        summary["Salts"] = (
            "kept as drawn" if molecules.salts == "keep" else "stripped to the parent"
        )
        summary["Stereochemistry"] = "used" if molecules.stereo else "ignored"
    if description.extra_inputs:
        summary["Extra inputs"] = ", ".join(description.extra_inputs)
    return summary
