"""Who does the pages: this process, or one further process for each core."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

from hopcut._errors import HopcutError
from hopcut._io.table import Table
from hopcut._screening.job import Done, Job
from hopcut._training.hardware import thread_budget

CAN_FORK = sys.platform == "linux"
"""A forked worker need not import torch again, which takes as long as thousands of molecules."""

_job: Job


@dataclass(frozen=True)
class Crew:
    start: Callable[[Table, str], Callable[[], Done]]
    """Hands a page over, and gives what waits for its result"""
    ahead: Callable[[], int]
    """How many pages may be under way beside the one that is awaited"""


@contextmanager
def local_crew(job: Job, threads: int | None, pages: int) -> Iterator[Crew]:
    """Processes, because RDKit holds Python's lock for most of the work."""
    with thread_budget(threads) as budget:
        workers = min(budget, pages)
        on_cpu = job.ensemble.networks[0].device.type == "cpu"
        # A daemon, as a worker of multiprocessing's Pool is, may not have children.
        if workers < 2 or not on_cpu or multiprocessing.current_process().daemon:
            yield Crew(lambda table, column: partial(job.page, table, column), lambda: 0)
            return
    pool = _pool(workers, job)
    try:
        yield Crew(
            lambda table, column: pool.submit(_work, table, column).result, lambda: 2 * workers
        )
    except BrokenExecutor:
        raise HopcutError(
            "a worker process died, perhaps for want of memory; try fewer --threads"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True) if CAN_FORK else pool.shutdown()


def _pool(workers: int, job: Job) -> Executor:
    start: dict[str, Any] = {"initializer": _enlist, "initargs": (job, os.getpid())}
    if CAN_FORK:
        return ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), **start)
    # Unlike the standard library's, its workers do not run the user's script again.
    from joblib.externals import loky

    pool: Executor = loky.ProcessPoolExecutor(workers, **start)
    return pool


def _enlist(job: Job, parent: int) -> None:
    global _job
    _job = job
    torch.set_num_threads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    if CAN_FORK:
        threading.Thread(target=_die_with, args=[parent], daemon=True).start()


def _die_with(parent: int) -> None:
    """The other workers keep the queue open, so a killed parent's would wait for ever."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _work(table: Table, column: str) -> Done:
    return _job.page(table, column)
