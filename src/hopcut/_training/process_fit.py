"""Fitting the Gaussian process: its kernels' amplitudes by evidence, and then its coefficients."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from hopcut._graphs.arrays import Floats, Ints
from hopcut._graphs.profiles import Profiles
from hopcut._training.labels import Labels
from hopcut._training.logistic import fit_rescaling
from hopcut._training.process import BLOCK_ROWS, GaussianProcess, Likeness
from hopcut._training.targets import Target

MAX_ROWS = 8_000
"""Time grows with the cube of the rows, and memory with their square: here about 1.5 GB."""
EVIDENCE_ROWS, EVIDENCE_ROUNDS = 700, 15
LEAST_AMPLITUDE = 1e-3
BOUND_ROUNDS = 8
FEWEST_MEASURED = 20
"""With fewer, bounds must stand in for measurements in the evidence."""

Fit = tuple[Tensor, Tensor, Tensor]
"""One target's columns of a process's coefficients, amplitudes and offsets"""


def fit_process(known: Profiles, targets: Sequence[Target], labels: Labels) -> GaussianProcess:
    """``labels`` are standardised."""
    likeness = Likeness(replace(known, fingerprints=known.fingerprints[:, :0]))
    fits = [_fit_target(likeness, target, labels[:, at]) for at, target in enumerate(targets)]
    return GaussianProcess(
        likeness, *(torch.cat(parts, dim=-1) for parts in zip(*fits, strict=True))
    )


def _fit_target(likeness: Likeness, target: Target, labels: Labels) -> Fit:
    rows = np.flatnonzero(labels.known)
    labels = labels[rows]
    values = labels.tempered[:, None]
    if target.task == "multiclass":
        values = (values == np.arange(target.outputs)).astype(float)
    centres = np.average(values, 0, labels.weights)
    spread = np.sqrt(np.average((values - centres) ** 2, 0, labels.weights).mean()) or 1.0
    y = torch.from_numpy((values - centres) / spread)
    noisiness = torch.from_numpy(1 / labels.weights.astype(float))

    few = np.random.default_rng(0).permutation(len(rows))
    measured = few[labels.sides[few] == 0]
    few = (measured if len(measured) >= FEWEST_MEASURED else few)[:EVIDENCE_ROWS]
    kernels = [kernel[:, rows[few]] for kernel in likeness(likeness.known[rows[few]])]
    amplitudes = _by_evidence(torch.stack([*kernels, noisiness[few].diag()]), y[few])
    covariance = _covariance(likeness, rows, amplitudes[:-1])
    covariance.diagonal().add_(amplitudes[-1] * noisiness)

    if target.task == "regression":
        solved = _solve_with_bounds(covariance, y, labels.sides)
        gain, offsets = spread, centres
    else:
        solved, gain, offsets = _solve_for_logits(covariance, y, labels)
    coefficients = y.new_zeros(likeness.known.rows, y.shape[1])
    coefficients[rows] = solved * gain
    return coefficients, amplitudes[:-1, None].repeat(1, y.shape[1]), torch.from_numpy(offsets)


def _by_evidence(kernels: Tensor, y: Tensor) -> Tensor:
    """The amplitudes under which ``y`` is likeliest, by a fixed point. The last kernel is noise."""
    amplitudes = y.new_full([len(kernels)], 1 / (len(kernels) - 1))
    amplitudes[-1] = 0.1
    for _ in range(EVIDENCE_ROUNDS):
        covariance = torch.tensordot(amplitudes, kernels, 1)
        inverse = torch.cholesky_inverse(torch.linalg.cholesky(covariance))
        solved = inverse @ y
        explained = (kernels @ solved * solved).sum(1).mean(1)
        expected = kernels.flatten(1) @ inverse.flatten()
        amplitudes = (amplitudes * explained / expected).clamp(LEAST_AMPLITUDE, 100)
    return amplitudes


def _covariance(likeness: Likeness, rows: Ints, amplitudes: Tensor) -> Tensor:
    covariance = amplitudes.new_empty(len(rows), len(rows))
    for first in range(0, len(rows), BLOCK_ROWS):
        block = slice(first, first + BLOCK_ROWS)
        kernels = torch.stack(likeness(likeness.known[rows[block]]))
        covariance[block] = torch.tensordot(amplitudes, kernels, 1)[:, rows]
    return covariance


def _solve_with_bounds(covariance: Tensor, y: Tensor, sides: Ints) -> Tensor:
    """A bound counts as a measurement only while it pushes the fit towards its own side."""
    side, counted = torch.from_numpy(sides), torch.ones(len(y), dtype=torch.bool)
    for _ in range(BOUND_ROUNDS):
        solved = torch.zeros_like(y)
        kept = covariance if counted.all() else covariance[counted][:, counted]
        solved[counted] = torch.cholesky_solve(y[counted], torch.linalg.cholesky(kept))
        push = torch.where(counted, solved[:, 0], (y - covariance @ solved)[:, 0])
        counted, before = side * push >= 0, counted
        if counted.equal(before):
            break
    return solved


def _solve_for_logits(
    covariance: Tensor, y: Tensor, labels: Labels
) -> tuple[Tensor, float, Floats]:
    """Classes are fitted as numbers. Leave-one-out predictions show what logits those stand for."""
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(covariance))
    solved = inverse @ y
    left_out = y - solved / inverse.diagonal()[:, None]
    return solved, *fit_rescaling(left_out.numpy(), labels, stiffness=0.1)
