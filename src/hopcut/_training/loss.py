"""One loss over targets of mixed tasks with missing labels."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from hopcut._training.labels import Labels
from hopcut._training.targets import Target, output_spans

REGRESSION_LOSSES: dict[str, Callable[..., Tensor]] = {
    # Linear past 0.3 standard deviations, so that one wrong label cannot choose the best epoch.
    "huber": partial(functional.smooth_l1_loss, beta=0.3),
    "mse": functional.mse_loss,
    "mae": functional.l1_loss,
}


class Loss:
    """The weighted mean, over labelled cells, of a regression loss and of cross-entropy.

    An output on the right side of a bound has no loss.

    Shapes: ``outputs`` ``[rows, output columns]``, standardised ``labels`` ``[rows, targets]``.
    """

    def __init__(self, targets: Sequence[Target], regression_loss: str) -> None:
        spans = output_spans(targets)
        by_task: dict[str, Callable[..., Tensor]] = {
            "regression": REGRESSION_LOSSES[regression_loss],
            "binary": functional.binary_cross_entropy_with_logits,
        }
        # All targets of one such task share a call, since a data set may have hundreds.
        self._elementwise = [
            (function, positions, [spans[position].start for position in positions])
            for task, function in by_task.items()
            if (positions := [at for at, target in enumerate(targets) if target.task == task])
        ]
        self._multiclass = [
            (position, spans[position])
            for position, target in enumerate(targets)
            if target.task == "multiclass"
        ]

    def __call__(self, outputs: Tensor, labels: Labels) -> Tensor:
        values, sides, weights = (
            torch.from_numpy(array).to(outputs)
            for array in (labels.values, labels.sides, labels.weights * labels.known)
        )
        values, total = values.nan_to_num(0), outputs.new_zeros(())
        for function, positions, columns in self._elementwise:
            predicted, truth = outputs[:, columns], values[:, positions]
            counts = weights[:, positions] * (sides[:, positions] * (predicted - truth) <= 0)
            total = total + (function(predicted, truth, reduction="none") * counts).sum()
        for position, span in self._multiclass:
            classes = values[:, position].long()
            cells = functional.cross_entropy(outputs[:, span], classes, reduction="none")
            total = total + (cells * weights[:, position]).sum()
        return total / max(1, int(labels.known.sum()))
