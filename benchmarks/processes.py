"""What a command costs, with all the processes that it starts. For Linux."""

import os
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of the processes' own memory: without mapped files, and shared pages counted once"""


def cost(*command: object, threads: int = 1, watch_memory: bool = False) -> Cost:
    pools = dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"], threads)
    environment = os.environ | {name: str(count) for name, count in pools.items()}
    before, start, peak = os.times(), time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen([*map(str, command)], env=environment, stdout=log, stderr=log)
        while watch_memory and process.poll() is None:
            peak = max(peak, _own_kilobytes(process.pid))
            time.sleep(0.1)
        if process.wait():
            log.seek(0)
            raise RuntimeError(log.read()[-3000:])
    cpu_seconds = sum(os.times()[2:4]) - sum(before[2:4])
    return Cost(time.perf_counter() - start, cpu_seconds, peak / 1024)


def _own_kilobytes(pid: int) -> int:
    total, parent = 0, psutil.Process(pid)
    for process in (parent, *parent.children(recursive=True)):
        with suppress(OSError, IndexError):
            pages = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
            total += int(pages.split("Pss_Anon:")[1].split()[0])
    return total
