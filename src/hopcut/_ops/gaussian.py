"""The normal distribution inside kernels, where GELU(x) = x Φ(x) and GELU'(x) = Φ(x) + x φ(x)."""

import math
from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import overload

from hopcut._lanes import erfc, exp, magnitude, nearest_whole, power_of_two, where_less

_PEAK = 1 / math.sqrt(2 * math.pi)
_FAR = 10


def gaussian(x: Any) -> tuple[Any, Any]:
    """Φ(x) and φ(x), of lanes."""
    return 0.5 * erfc(x * -math.sqrt(0.5)), _PEAK * exp(-0.5 * x * x)


def _gaussian_float32(x: Any) -> tuple[Any, Any]:
    """The same to 3e-7 without calls to libm, which takes one lane at a time."""
    size = where_less(magnitude(x), _FAR, magnitude(x), _FAR)
    # exp(-x²/2) = 2^whole · exp(rest), where |rest| ≤ ln(2)/2 suits a short Taylor series.
    exponent = size * size * (-0.5 / math.log(2))
    whole = nearest_whole(exponent)
    rest = (exponent - whole) * math.log(2)
    series = 1 / 24 + rest * (1 / 120 + rest * (1 / 720))
    series = 1 + rest * (1 + rest * (1 / 2 + rest * (1 / 6 + rest * series)))
    # Far out the density is exactly 0, or x φ(x) would grow with x.
    density = where_less(size, _FAR, _PEAK, 0) * power_of_two(whole) * series
    # Abramowitz and Stegun, Handbook of Mathematical Functions, formula 26.2.17.
    t = 1 / (1 + 0.2316419 * size)
    tail = 1.781477937 + t * (-1.821255978 + t * 1.330274429)
    tail = density * (t * (0.319381530 + t * (-0.356563782 + t * tail)))
    return where_less(x, 0, tail, 1 - tail), density


@overload(gaussian, jit_options={"forceinline": True})
def _by_precision(x: Any) -> Callable[[Any], tuple[Any, Any]]:
    return _gaussian_float32 if x.dtype == types.float32 else gaussian
