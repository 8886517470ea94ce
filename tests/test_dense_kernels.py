"""The kernels of dense layers against torch's own."""

import pytest
import torch
from torch.nn import functional

from hopcut._ops import gelu, matmul
from tests.test_ops import any_threads, assert_same_with_gradients  # noqa: F401

pytestmark = pytest.mark.usefixtures("any_threads")


@pytest.mark.parametrize(("rows", "inputs", "outputs"), [(301, 45, 104), (7, 130, 32), (1, 32, 33)])
def test_linear(rows, inputs, outputs, monkeypatch):
    monkeypatch.setattr(matmul, "PAYS", True)
    monkeypatch.setattr(matmul, "FEWEST_PRODUCTS", 1)
    x, weight, bias = torch.randn(rows, inputs), torch.randn(outputs, inputs), torch.randn(outputs)
    assert "_Linear" in type(matmul.linear(x, weight.requires_grad_(), None).grad_fn).__name__
    assert_same_with_gradients(matmul.linear, functional.linear, [x, weight, bias])


def test_second_derivatives():
    x, weight, bias = (torch.randn(s, dtype=torch.float64) for s in [(5, 3), (3, 3), (3,)])
    inputs = [tensor.requires_grad_() for tensor in (x, weight, bias)]
    assert torch.autograd.gradgradcheck(matmul._Linear.apply, inputs)


@pytest.mark.parametrize("shape", [(301, 45), (130, 128), (600, 104)])
def test_gelu(shape, monkeypatch):
    monkeypatch.setattr(gelu, "FEWEST_CELLS", 1)
    x = 3 * torch.randn(shape)
    assert "_GELU" in type(gelu.gelu(x.requires_grad_()).grad_fn).__name__
    assert_same_with_gradients(gelu.gelu, functional.gelu, [x])
    assert torch.autograd.gradgradcheck(gelu._GELU.apply, x[:2].detach().double().requires_grad_())
