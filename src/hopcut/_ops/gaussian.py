"""The normal distribution inside kernels, where GELU(x) = x Φ(x) and GELU'(x) = Φ(x) + x φ(x)."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

_PEAK = 1 / math.sqrt(2 * math.pi)
_f = np.float32


def gaussian(x: Any) -> tuple[Any, Any]:
    """Φ(x) and φ(x)."""
    return 0.5 * math.erfc(-x / math.sqrt(2)), _PEAK * math.exp(-0.5 * x * x)


def _gaussian_float32(x: Any) -> tuple[Any, Any]:
    """The same to 3e-7 in straight-line arithmetic: a call to libm would stop vectorisation."""
    size = min(abs(x), _f(10))
    # exp(-x²/2) = 2^whole · exp(rest), where |rest| ≤ ln(2)/2 suits a short Taylor series.
    exponent = size * size * _f(-0.5 / math.log(2))
    whole = np.rint(exponent)
    rest = (exponent - whole) * _f(math.log(2))
    series = _f(1 / 24) + rest * (_f(1 / 120) + rest * _f(1 / 720))
    series = _f(1) + rest * (_f(1) + rest * (_f(1 / 2) + rest * (_f(1 / 6) + rest * series)))
    power = np.int32((np.int32(whole) + np.int32(127)) << np.int32(23)).view(np.float32)
    density = _f(_PEAK) * series * power
    # Abramowitz and Stegun, Handbook of Mathematical Functions, formula 26.2.17.
    t = _f(1) / (_f(1) + _f(0.2316419) * size)
    tail = _f(1.781477937) + t * (_f(-1.821255978) + t * _f(1.330274429))
    tail = density * t * (_f(0.319381530) + t * (_f(-0.356563782) + t * tail))
    # Far out the density is exactly 0, or x φ(x) would grow with x.
    density = density if size < _f(10) else _f(0)
    tail = tail if size < _f(10) else _f(0)
    return (_f(1) - tail if x > 0 else tail), density


@overload(
    gaussian, jit_options={"fastmath": {"contract"}, "error_model": "numpy", "forceinline": True}
)
def _by_precision(x: Any) -> Callable[[Any], tuple[Any, Any]]:
    return _gaussian_float32 if x == types.float32 else gaussian
