"""The threads, backends and device that a call may use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch

from hopcut._errors import HopcutError

_IMPORTED_IN = os.getpid()


@contextmanager
def thread_budget(threads: int | None) -> Iterator[int]:
    """Set torch's thread count, which the kernels follow, and give the caller's back afterwards."""
    before = torch.get_num_threads()
    if threads is None and os.getpid() != _IMPORTED_IN:
        threads = 1  # After a fork, OpenMP waits for ever for its parent's threads.
    if threads is None:
        yield before
        return
    if threads < 1:
        raise HopcutError(f"threads must be at least 1, not {threads}")
    torch.set_num_threads(threads)
    try:
        yield threads
    finally:
        torch.set_num_threads(before)


@contextmanager
def onednn(enabled: bool) -> Iterator[None]:
    backend: Any = torch.backends.mkldnn
    before, backend.enabled = backend.enabled, enabled
    try:
        yield
    finally:
        backend.enabled = before


without_onednn = partial(onednn, False)
"""oneDNN keeps a GELU kernel for each shape that it meets, and no two batches have one shape.

Scattered through the heap, those kernels make memory grow to several times what is in use.
"""


@contextmanager
def mixed_precision(device: torch.device, enabled: bool) -> Iterator[None]:
    """bfloat16 has float32's range, so the loss needs no scaling."""
    if not enabled:
        yield
        return
    # Without oneDNN a CPU multiplies such matrices number by number.
    with torch.autocast(device.type, torch.bfloat16), onednn(True):
        yield


def find_device(name: str) -> torch.device:
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).splitlines()[0].split(". ")[0]
        raise HopcutError(f"the device {name!r} cannot be used: {cause}") from None
    return device
