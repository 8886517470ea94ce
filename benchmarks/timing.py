"""Timing rivals in turn, so that a drifting machine treats them alike."""

import time
from collections.abc import Callable
from statistics import median


def race(rivals: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Each rival's median seconds, after one round that warms caches and compiles kernels."""
    seconds: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds + 1):
        for name, work in rivals.items():
            start = time.perf_counter()
            work()
            seconds[name].append(time.perf_counter() - start)
    return {name: median(times[1:]) for name, times in seconds.items()}
