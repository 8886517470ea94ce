"""The finished folds of a measurement that is under way, and the network now in training."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from hopcut._errors import HopcutError
from hopcut._io.atomic import write_atomically
from hopcut._training.checkpoint import Checkpoint, Progress

CHECKPOINT_SECONDS = 60


class Totals(BaseModel):
    data_digest: str
    steps: dict[str, Any] = {}
    parameters: int = 0
    epochs: int = 0
    cpu_seconds: float = 0
    seconds: float = 0


class Journal:
    def __init__(self, folder: Path, data_digest: str, resume: bool) -> None:
        self._folder, self._file = folder, folder / "journal.json"
        self._checkpoint = folder / "checkpoint.safetensors"
        self.totals = Totals(data_digest=data_digest)
        try:
            earlier = resume and self._file.exists() and self._file.read_bytes()
            found = Totals.model_validate_json(earlier) if earlier else None
        except ValidationError:
            raise HopcutError(f"{self._file} is damaged; run without --resume") from None
        if found and found.data_digest == data_digest:
            self.totals = found
        else:
            self.discard()
        folder.mkdir(parents=True, exist_ok=True)
        self._cpu, self._clock = time.process_time(), time.perf_counter()

    def step(self, name: str, work: Callable[[], Any]) -> Any:
        """What ``work`` gives, which must suit JSON, or gave before an interruption."""
        if name not in self.totals.steps:
            self.totals.steps[name] = work()
            self.save()
        return self.totals.steps[name]

    def keep(self, name: str, progress: Callable[[], Progress]) -> None:
        if time.perf_counter() - self._clock >= CHECKPOINT_SECONDS:
            Checkpoint([progress()]).save(self._checkpoint, name)
            self.save()

    def kept(self, name: str) -> Progress | None:
        if not self._checkpoint.exists():
            return None
        try:
            checkpoint, saved = Checkpoint.load(self._checkpoint)
        except HopcutError:
            raise HopcutError(f"{self._checkpoint} is damaged; run without --resume") from None
        return checkpoint.networks[0] if saved == name else None

    def save(self) -> None:
        cpu, clock = time.process_time(), time.perf_counter()
        self.totals.cpu_seconds += cpu - self._cpu
        self.totals.seconds += clock - self._clock
        self._cpu, self._clock = cpu, clock
        write_atomically(self._file, self.totals.model_dump_json())

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
