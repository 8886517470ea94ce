"""The kernels of dense layers against torch's own."""

import copy

import pytest
import torch
from torch.nn import functional
from torch.testing import assert_close

from hopcut._nn.dense import BatchNorm
from hopcut._ops import matmul
from hopcut._ops.batch_norm import RectifiedBatchNorm
from tests.test_ops import any_threads, assert_same_with_gradients  # noqa: F401

pytestmark = pytest.mark.usefixtures("any_threads")


@pytest.mark.parametrize(("rows", "inputs", "outputs"), [(301, 45, 104), (7, 130, 32), (1, 32, 33)])
def test_linear(rows, inputs, outputs, monkeypatch):
    monkeypatch.setattr(matmul, "PAYS", True)
    monkeypatch.setattr(matmul, "FEWEST_PRODUCTS", 1)
    x, weight, bias = torch.randn(rows, inputs), torch.randn(outputs, inputs), torch.randn(outputs)
    assert "_Linear" in type(matmul.linear(x, weight.requires_grad_(), None).grad_fn).__name__
    assert_same_with_gradients(matmul.linear, functional.linear, [x, weight, bias])


def rectified(x, weight, bias):
    return RectifiedBatchNorm.apply(x, weight, bias, 1e-5)[0]


@pytest.mark.parametrize(("rows", "width"), [(300, 45), (5, 1), (64, 64)])
def test_rectified_batch_norm(rows, width):
    assert_same_with_gradients(
        rectified,
        lambda x, weight, bias: functional.batch_norm(x, None, None, weight, bias, True).relu(),
        [torch.randn(rows, width) + 20, torch.randn(width), torch.randn(width)],
    )


def test_second_derivatives():
    x, weight, bias = (torch.randn(s, dtype=torch.float64) for s in [(5, 3), (3, 3), (3,)])
    inputs = [tensor.requires_grad_() for tensor in (x, weight, bias)]
    assert torch.autograd.gradgradcheck(matmul._Linear.apply, inputs)
    assert torch.autograd.gradgradcheck(lambda x, w, b: rectified(x, w[0], b), inputs)


def test_running_statistics_follow_torch_s_and_a_constant_channel_stays_silent():
    fused = BatchNorm(64)
    plain = copy.deepcopy(fused)
    for _ in range(3):
        rows = torch.randn(600, 64).index_fill(1, torch.tensor([0]), 0.3)
        assert_close(fused.rectified(rows), plain(rows).relu(), atol=1e-4, rtol=0)
    assert_close(fused.state_dict(), plain.state_dict())
    assert not fused.eval()(torch.full((2, 64), 9.0))[:, 0].any()
