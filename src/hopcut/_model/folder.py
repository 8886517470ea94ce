"""A model folder on disk. docs/model-folder.md describes its files."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import safetensors.torch
from pydantic import ValidationError

from hopcut._errors import HopcutError
from hopcut._io.atomic import write_together
from hopcut._io.files import missing_path
from hopcut._model.description import Description
from hopcut._model.migrations import migrate
from hopcut._training.checkpoint import Tensors

FORMAT = 3
MODEL, CHECKPOINT = "model.json", "checkpoint.safetensors"
METRICS, HISTORY, REPORT = "metrics.json", "history.csv", "report.html"
PREDICTIONS, TEST_PREDICTIONS = "predictions.csv", "test-predictions.csv"
RECORDS = METRICS, HISTORY, REPORT, PREDICTIONS, TEST_PREDICTIONS
_SEAL = "settings_sha256"


@dataclass(frozen=True)
class Contents:
    description: Description
    weights: Tensors
    records: Mapping[str, bytes | Callable[[], bytes]]
    """The files about the training run, by name, or what makes them. Predicting needs none."""

    @cached_property
    def digest(self) -> str:
        return _digest(safetensors.torch.save(self.weights))

    @property
    def identity(self) -> str:
        """Of the weights, and of all else that shapes a prediction."""
        return _digest(f"{self.digest} {_seal(self.description.model_dump(mode='json'))}".encode())

    def record(self, name: str) -> bytes:
        content = self.records[name]
        return content if isinstance(content, bytes) else content()

    def write(self, folder: Path) -> None:
        """``model.json`` names its weights and comes last, so a model is never half replaced."""
        folder.mkdir(parents=True, exist_ok=True)
        weights = safetensors.torch.save(self.weights)
        digest, fields = _digest(weights), self.description.model_dump(mode="json")
        head = {"format_version": FORMAT, "weights_sha256": digest, _SEAL: _seal(fields)}
        text = json.dumps(head | fields, indent=1, ensure_ascii=False) + "\n"
        records = {name: self.record(name) for name in self.records}
        files = {_weights_name(digest): weights, **records, MODEL: text.encode()}
        write_together({folder / name: content for name, content in files.items()})
        older = {path.name for path in folder.glob(f"weights-{'[0-9a-f]' * 12}.safetensors")}
        for name in {*older, *RECORDS, CHECKPOINT} - {_weights_name(digest), *self.records}:
            (folder / name).unlink(missing_ok=True)

    @classmethod
    def read(cls, folder: Path) -> Self:
        version, description, digest = _read_description(folder)
        path = folder / _weights_name(digest)
        if not path.is_file():
            raise HopcutError(f"{folder} lacks its weights, {path.name}")
        weights = path.read_bytes()
        if _digest(weights) != digest:
            raise HopcutError(f"{path} is damaged: it is not the file that was saved")
        records = {
            name: (folder / name).read_bytes() for name in RECORDS if (folder / name).exists()
        }
        try:
            description, tensors = migrate(version, description, safetensors.torch.load(weights))
        except safetensors.SafetensorError as error:
            raise HopcutError(f"{path} is damaged: {error}") from None
        if len(description.calibrations) != len(description.targets):
            raise HopcutError(f"{folder / MODEL} is damaged: each target needs a calibration")
        return cls(description, tensors, records)


def check_free(folder: Path, overwrite: bool, remedy: str) -> None:
    """Refuse a place where saving a model would destroy something."""
    if folder.exists() and not folder.is_dir():
        raise HopcutError(f"{folder} is a file; a model needs a folder")
    found = [name for name in (MODEL, CHECKPOINT, *RECORDS) if (folder / name).exists()]
    if found and not overwrite:
        what = {MODEL: "a model", CHECKPOINT: "an unfinished run"}.get(found[0], found[0])
        raise HopcutError(f"{folder} already holds {what}; {remedy}")


def _digest(weights: bytes) -> str:
    return hashlib.sha256(weights).hexdigest()


def _seal(fields: dict[str, Any]) -> str:
    """Of all that shapes a prediction, however the file is laid out."""
    shaping = {name: value for name, value in fields.items() if name != "rdkit_version"}
    return _digest(json.dumps(shaping, sort_keys=True).encode())


def _weights_name(digest: str) -> str:
    return f"weights-{re.sub('[^0-9a-f]', '_', digest[:12])}.safetensors"


def _read_description(folder: Path) -> tuple[int, Description, str]:
    path = folder / MODEL
    if not folder.exists():
        raise missing_path("model folder", folder)
    if not path.is_file():
        if (folder / CHECKPOINT).is_file():
            raise HopcutError(f"{folder} holds an unfinished run; finish it with train --resume")
        raise HopcutError(f"{folder} is not a model folder: it has no {MODEL}")
    try:
        fields = json.loads(path.read_bytes())
        version, digest = int(fields.pop("format_version")), str(fields.pop("weights_sha256"))
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise HopcutError(f"{path} is damaged, or was not written by hopcut") from None
    if version > FORMAT:
        raise HopcutError(f"{folder} has format {version} and needs a newer hopcut than this one")
    if version < 1 or (version >= 3 and fields.pop(_SEAL, None) != _seal(fields)):
        raise HopcutError(f"{path} is damaged, or was edited: it is not what was saved")
    try:
        return version, Description.model_validate(fields), digest
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise HopcutError(f"{path} is damaged at {where}: {first['msg']}") from None
