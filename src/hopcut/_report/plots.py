"""The report's plots, as SVG."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import confusion_matrix, precision_recall_curve, roc_curve

from hopcut._graphs.arrays import Floats, Ints

BLUE, ORANGE, GREY = "#2563a8", "#d9731a", "#8a929c"
MAX_POINTS = 1500
_STYLE = {
    "svg.fonttype": "none", "svg.hashsalt": "hopcut", "font.family": "sans-serif", "font.size": 9,
    "axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False,
    "text.parse_math": False,
}  # fmt: skip


@dataclass
class Plot:
    title: str
    caption: str
    svg: str = ""


@contextmanager
def _axes(plot: Plot, x: str, y: str) -> Iterator[Axes]:
    with matplotlib.style.context(["default", _STYLE]):
        figure, text = Figure((3.6, 3.1)), io.StringIO()
        axes = figure.add_axes((0.18, 0.15, 0.79, 0.82), xlabel=x, ylabel=y)
        yield axes
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Date", "Creator"]))
    plot.svg = text.getvalue()


def _few(count: int) -> slice:
    return slice(None, None, -(-count // MAX_POINTS))


def parity(truth: Floats, predicted: Floats, covered: Floats, unit: str) -> Plot:
    plot = Plot("Predicted against measured", "Points on the line are exact.")
    with _axes(plot, f"measured{unit}", f"predicted{unit}") as axes:
        few = _few(len(truth))
        truth, predicted, missed = truth[few], predicted[few], covered[few] == 0
        axes.plot(truth[~missed], predicted[~missed], ".", color=BLUE, alpha=0.6)
        if missed.any():
            axes.plot(truth[missed], predicted[missed], "x", color=ORANGE, markersize=4)
            plot.caption += " Crosses lie outside their interval."
        ends = [min(truth.min(), predicted.min()), max(truth.max(), predicted.max())]
        axes.plot(ends, ends, color=GREY, linewidth=1)
    return plot


def roc(hits: Floats, scores: Mapping[str, Floats]) -> Plot:
    plot = Plot("ROC curve", "The diagonal is chance.")
    with _axes(plot, "false positive rate", "true positive rate") as axes:
        for (name, values), colour in zip(scores.items(), (BLUE, ORANGE), strict=False):
            axes.plot(*roc_curve(hits, values)[:2], color=colour, label=name)
        axes.plot([0, 1], [0, 1], color=GREY, linewidth=1)
        axes.legend(loc="lower right")
    return plot


def precision_recall(hits: Floats, scores: Mapping[str, Floats]) -> Plot:
    plot = Plot("Precision and recall", "The flat line is the share of positives.")
    with _axes(plot, "recall", "precision") as axes:
        for (name, values), colour in zip(scores.items(), (BLUE, ORANGE), strict=False):
            precision, recall, _ = precision_recall_curve(hits, values)
            axes.step(recall, precision, where="post", color=colour, label=name)
        axes.axhline(hits.mean(), color=GREY, linewidth=1)
        axes.set_ylim(0, 1.03)
        axes.legend(loc="lower left")
    return plot


def reliability(hits: Floats, probabilities: Floats) -> Plot:
    plot = Plot("Are the probabilities honest?", "Equal groups of rows. On the line, they are.")
    with _axes(plot, "predicted probability", "share that came true") as axes:
        groups = _groups(probabilities)
        means = [[x[group].mean() for group in groups] for x in (probabilities, hits)]
        axes.plot(*means, "o-", color=BLUE)
        axes.plot([0, 1], [0, 1], color=GREY, linewidth=1)
    return plot


def confusion(truth: Floats, chosen: Floats, classes: tuple[str, ...]) -> Plot:
    plot = Plot("Confusion", "How many rows of each class went to which.")
    with _axes(plot, "predicted", "true") as axes:
        counts = confusion_matrix(truth, chosen, labels=range(len(classes)))
        axes.pcolormesh(counts, cmap="Blues", vmin=0, vmax=1.6 * counts.max())
        axes.invert_yaxis()
        if len(classes) <= 10:
            middles, names = np.arange(len(classes)) + 0.5, [name[:9] for name in classes]
            axes.set_xticks(middles, names, fontsize=7)
            axes.set_yticks(middles, names, fontsize=7, rotation=90, va="center")
            for (row, column), count in np.ndenumerate(counts):
                axes.text(column + 0.5, row + 0.5, str(count), ha="center", va="center")
    return plot


def error_by_similarity(similarity: Floats, errors: Floats, what: str) -> Plot:
    plot = Plot("Error against similarity", "The line joins the means of equal groups.")
    with _axes(plot, "similarity to the nearest training molecule", what) as axes:
        few, groups = _few(len(errors)), _groups(similarity)
        axes.plot(similarity[few], errors[few], ".", color=BLUE, alpha=0.5)
        means = [[x[group].mean() for group in groups] for x in (similarity, errors)]
        axes.plot(*means, "o-", color=ORANGE)
        axes.set_xlim(0, 1.03)
    return plot


def learning_curves(history: pd.DataFrame) -> Plot:
    plot = Plot(
        "Learning curves", "A pair for each network, whose best epoch on validation is kept."
    )
    with _axes(plot, "epoch", "loss") as axes:
        for number, (_, run) in enumerate(history.groupby((history["epoch"] == 1).cumsum())):
            for column, name, colour in (
                ("train_loss", "training", BLUE), ("val_loss", "validation", ORANGE),
            ):  # fmt: skip
                if run[column].notna().any():
                    style = "-" if len(run) > 1 else "o"
                    label = None if number else name
                    axes.plot(run["epoch"], run[column], style, color=colour, lw=1, label=label)
        axes.set_ylim(bottom=0)
        axes.legend(loc="upper right")
    return plot


def _groups(values: Floats) -> list[Ints]:
    return np.array_split(np.argsort(values, stable=True), max(1, min(8, len(values) // 20)))
