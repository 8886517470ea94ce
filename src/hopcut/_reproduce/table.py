"""Rows as Markdown tables."""

from collections.abc import Callable, Sequence
from itertools import groupby

from hopcut._reproduce.row import Row

_METRICS = {
    "accuracy": "accuracy, %", "mae": "MAE", "log10_mse": "log10 MSE", "roc_auc": "ROC AUC",
    "average_precision": "average precision", "share_alike": "share of pairs alike", "time": "",
}  # fmt: skip


def _number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.4g}" if abs(value) >= 1 else f"{value:.3g}"


def _ours(row: Row) -> str:
    if row.ours is None:
        return "" if row.seeds else "not run"
    return _number(row.ours) + ("" if row.spread is None else f" ± {row.spread:.2g}")


def _figure(row: Row) -> str:
    metric = _METRICS.get(row.metric or "", row.metric)
    selected = "**selected on test**" * row.selected_on_test
    return ", ".join(filter(None, [metric, row.variant, selected]))


_COLUMNS: dict[str, Callable[[Row], str]] = {
    "Task": lambda row: row.task,
    "Model": lambda row: f"`{row.model}`",
    "Setting": lambda row: row.label,
    "Figure": _figure,
    "Published": lambda row: "" if row.published is None else f"{row.published:g}",
    "Ours": _ours,
    "Validation": lambda row: _number(row.validation),
    "Exact limit": lambda row: _number(row.ceiling),
}
_BUDGET: dict[str, Callable[[Row], str]] = {
    "Seeds": lambda row: f"{row.seeds} × {row.folds} folds" if row.folds > 1 else str(row.seeds),
    "Parameters": lambda row: f"{row.parameters:,}",
    "Epochs": lambda row: str(row.epochs or ""),
    "CPU, s": lambda row: f"{row.cpu_seconds:,.0f}",
}


def markdown(rows: Sequence[Row], heading: str = "##") -> str:
    """One table for each of the papers'. The figures of one run give its budget once."""
    order = list(dict.fromkeys(row.table for row in rows))
    by_table = groupby(sorted(rows, key=lambda r: order.index(r.table)), lambda row: row.table)
    return "\n".join(f"{heading} {name}\n\n{_table(list(own))}" for name, own in by_table)


def _table(rows: list[Row]) -> str:
    lines = []
    for _, figures in groupby(rows, lambda r: (r.task, r.model, r.label, r.cpu_seconds)):
        for at, row in enumerate(figures):
            cells = {name: cell(row) for name, cell in _COLUMNS.items()}
            is_first = row.seeds and not at
            lines.append(cells | {k: cell(row) if is_first else "" for k, cell in _BUDGET.items()})
    names = [name for name in lines[0] if any(line[name] for line in lines)]
    body = [names, ["---"] * len(names), *([line[name] for name in names] for line in lines)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in body)
