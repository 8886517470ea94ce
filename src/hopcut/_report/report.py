"""``report.html``."""

from pathlib import PurePath

from hopcut._report import plots
from hopcut._report.findings import Findings
from hopcut._report.html import render
from hopcut._report.sections import section

TARGETS_IN_FULL = 12
LISTED_PROBLEMS = 100
METRICS = {
    "rmse": "RMSE", "mae": "MAE", "r2": "R²", "roc_auc": "ROC AUC",
    "average_precision": "Average precision", "accuracy": "Accuracy",
}  # fmt: skip


def report_page(findings: Findings) -> str:
    sections = [section(findings, at, at < TARGETS_IN_FULL) for at in range(len(findings.targets))]
    return render(
        "report.html",
        findings=findings,
        name=PurePath(findings.source).name or findings.source,
        sections=sections[:TARGETS_IN_FULL],
        further=sections[TARGETS_IN_FULL:],
        curves=plots.learning_curves(findings.history),
        metrics=METRICS,
        listed=LISTED_PROBLEMS,
    )
