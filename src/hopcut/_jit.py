"""How every numba kernel is compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[Function], Function]:
    """``numba.njit`` without the GIL, cached on disk wherever numba can write."""

    def decorate(function: Function) -> Function:
        kernel: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
        # numba raises RuntimeError when no cache folder is writable; the kernel then runs uncached.
        with suppress(RuntimeError, AttributeError):  # AttributeError: NUMBA_DISABLE_JIT is set
            kernel.enable_caching()
        return cast(Function, kernel)

    return decorate
