import numpy as np
import pytest
import torch
from torch.testing import assert_close

from hopcut._settings.training import TrainingSettings
from hopcut._training.checkpoint import Epoch
from hopcut._training.labels import Labels
from hopcut._training.loop import best_epoch
from hopcut._training.loss import Loss
from hopcut._training.metrics import score
from hopcut._training.muon import Muon
from hopcut._training.schedule import Schedule
from hopcut._training.splits import TEST, TRAIN, VAL, split_groups, split_strata
from hopcut._training.targets import Target

VALUE = Target(name="value", task="regression")
FLAG = Target(name="flag", task="binary", classes=("0", "1"))
KIND = Target(name="kind", task="multiclass", classes=("a", "b", "c"))


def test_the_loss_is_the_mean_over_labelled_cells():
    outputs = torch.zeros(2, 5, requires_grad=True)
    labels = Labels.plain(np.array([[2, np.nan, 1], [np.nan, 1, np.nan]]))
    loss = Loss([VALUE, FLAG, KIND], "mse")(outputs, labels)
    assert loss.item() == pytest.approx((4 + np.log(3) + np.log(2)) / 3)
    loss.backward()
    assert (outputs.grad != 0).int().tolist() == [[1, 0, 1, 1, 1], [0, 1, 0, 0, 0]]
    assert Loss([VALUE], "mae")(outputs[:, :1], labels[:, :1]).item() == 2
    huber = Loss([VALUE], "huber")(torch.zeros(2, 1), Labels.plain(np.array([[2], [0.15]])))
    assert huber.item() == pytest.approx((2 - 0.3 / 2 + 0.15**2 / (2 * 0.3)) / 2)


def test_a_bound_costs_only_on_its_wrong_side_and_weights_multiply():
    labels = Labels(np.full((4, 1), 5.0), np.array([[-1], [-1], [1], [1]]), np.c_[[1, 1, 1, 3.0]])
    outputs = torch.tensor([[2.0], [6], [9], [3]], requires_grad=True)
    loss = Loss([VALUE], "mse")(outputs, labels)
    loss.backward()
    assert loss.item() == (1 + 3 * 4) / 4 and outputs.grad.sign().ravel().tolist() == [0, 1, 0, -1]


def test_a_batch_without_labels_teaches_nothing():
    outputs = torch.randn(2, 5, requires_grad=True)
    loss = Loss([VALUE, FLAG, KIND], "mse")(outputs, Labels.plain(np.full((2, 3), np.nan)))
    loss.backward()
    assert loss == 0 and not outputs.grad.any()


def test_regression_metrics_skip_missing_labels():
    scores = score([VALUE], [np.array([1.0, 2, 5, 9])], np.array([[1], [3], [2], [np.nan]]))
    assert scores["value"] == pytest.approx({"rmse": (10 / 3) ** 0.5, "mae": 4 / 3, "r2": -4})


def test_constant_scores_have_the_base_rate_as_their_precision():
    labels = (np.arange(100) < 5).astype(float)[:, None]
    expected = {"roc_auc": 0.5, "average_precision": 0.05, "accuracy": 0.95}
    assert score([FLAG], [np.full(100, 0.3)], labels)["flag"] == pytest.approx(expected)


def test_one_class_leaves_the_rankings_undefined():
    scores = score([FLAG], [np.array([0.2, 0.7])], np.ones((2, 1)))
    assert scores["flag"] == {"roc_auc": None, "average_precision": None, "accuracy": 0.5}


def test_groups_stay_together_whatever_the_order_of_rows(rng):
    keys, labelled = rng.integers(300, size=1000).astype(str), np.ones(1000, bool)
    parts, order = split_groups(keys, labelled, seed=1), rng.permutation(1000)
    assert [(parts == part).sum() for part in (TRAIN, VAL, TEST)] == [800, 100, 100]
    assert all(len(set(parts[keys == key])) == 1 for key in keys)
    assert (split_groups(keys[order], labelled, seed=1) == parts[order]).all()
    assert (split_groups(keys, labelled, seed=2) != parts).any()


@pytest.mark.parametrize(("losses", "best"), [([3, 1, 2], 2), ([None, None], 2)])
def test_the_best_epoch(losses, best):
    history = [Epoch(number, 0, loss, 0) for number, loss in enumerate(losses, start=1)]
    assert best_epoch(history).epoch == best


@pytest.mark.skipif(not hasattr(torch.optim, "Muon"), reason="needs torch 2.9")
def test_muon_follows_torch_s_own():
    start = [torch.randn(shape) for shape in ((8, 24), (24, 8), (8, 24))]
    ours, theirs = ([matrix.clone() for matrix in start] for _ in range(2))
    rules = (
        Muon(ours, 0.1, 0.1),
        torch.optim.Muon(theirs, 0.1, 0.1, adjust_lr_fn="match_rms_adamw"),
    )
    for _ in range(3):
        for a, b in zip(ours, theirs, strict=True):
            a.grad = torch.randn_like(a)
            b.grad = a.grad.clone()
        for rule in rules:
            rule.step()
    # torch's works in bfloat16; an entry moves by about 0.1.
    assert_close(ours, theirs, rtol=0, atol=0.005)


@pytest.mark.parametrize("sizes", [(0.8, 0.1, 0.1), (0.55, 0.15, 0.3), (0.9, 0.1, 0), (1, 0, 0)])
def test_each_stratum_is_split_in_the_chosen_shares(sizes):
    strata = np.repeat([0.0, 1.0], [180, 20])
    parts = split_strata(strata, 0, sizes)
    for stratum, count in enumerate([180, 20]):
        found = np.bincount(parts[strata == stratum], minlength=3)
        np.testing.assert_allclose(found, np.multiply(sizes, count), atol=1)


@pytest.mark.parametrize("kind", ["plateau", "step"])
def test_published_schedules_are_torch_s(kind, rng):
    settings = TrainingSettings(schedule=kind, schedule_factor=0.3, schedule_epochs=2, epochs=99)
    adam = torch.optim.Adam([torch.zeros(1, requires_grad=True)], settings.learning_rate)
    rates, history = torch.optim.lr_scheduler, []
    plateau = rates.ReduceLROnPlateau(adam, factor=0.3, patience=2, eps=0)
    theirs = plateau if kind == "plateau" else rates.StepLR(adam, 2, 0.3)
    for number, loss in enumerate(rng.random(40) + np.linspace(1, 0.5, 40), start=1):
        adam.step()
        theirs.step(*[loss] * (kind == "plateau"))
        history.append(Epoch(number, 0, loss, 0))
        schedule, rate = Schedule(settings, history), adam.param_groups[0]["lr"]
        assert settings.learning_rate * schedule.factor(0.5) == pytest.approx(rate)
        assert schedule.has_run_out == (kind == "plateau" and rate < 1e-6)
    assert rate < 1e-6
