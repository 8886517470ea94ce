"""The benchmarks' metrics, in the papers' units."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Floats
from hopcut._training.metrics import score
from hopcut._training.targets import Target, output_spans

HIGHER_IS_BETTER = {"accuracy", "roc_auc", "average_precision", "pairs"}


def measure(metric: str, targets: Sequence[Target], outputs: Floats, truth: Floats) -> list[float]:
    """One value for each regression target; for classes one in all. Accuracy is in per cent."""
    if metric == "accuracy":
        return [100 * float(np.mean(outputs.argmax(1) == truth[:, 0]))]
    spans = output_spans(targets)
    predicted = [t.decode(outputs[:, span]) for t, span in zip(targets, spans, strict=True)]
    if metric in {"mae", "log10_mse"}:
        errors = np.transpose(predicted) - truth
        each = abs(errors).mean(0) if metric == "mae" else np.log10((errors**2).mean(0))
        return list(map(float, each))
    scores = [found[metric] for found in score(targets, predicted, truth).values()]
    if not (defined := [value for value in scores if value is not None]):
        raise HopcutError(f"{metric} is undefined: a part of the data has only one class")
    return [fmean(defined)]
