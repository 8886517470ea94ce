"""How every numba kernel is compiled."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def _checksum_of_kernels() -> int:
    root = Path(__file__).parent
    patterns = "_jit.py", "_lanes.py", "_graphs/*.py", "_ops/*.py", "_structure/*.py"
    paths = sorted(path for pattern in patterns for path in root.glob(pattern))
    return zlib.crc32(b"".join(path.read_bytes() for path in paths))


_SOURCES = _checksum_of_kernels()


def compiled(**options: Any) -> Callable[[Function], Function]:
    """``numba.njit`` without the GIL, cached on disk wherever numba can write."""

    def decorate(function: Function) -> Function:
        # numba's cache sees a change in the kernel's own file, but none in those that it calls.
        function.__qualname__ += f"_{_SOURCES:x}"
        kernel: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
        # numba raises RuntimeError when no cache folder is writable; the kernel then runs uncached.
        with suppress(RuntimeError, AttributeError):  # AttributeError: NUMBA_DISABLE_JIT is set
            kernel.enable_caching()
        return cast(Function, kernel)

    return decorate
