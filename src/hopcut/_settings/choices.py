"""From a user's choices, in one flat namespace, to checked settings."""

import tomllib
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from hopcut._errors import HopcutError, unknown_name
from hopcut._settings.molecules import MoleculeSettings
from hopcut._settings.network import NetworkSettings
from hopcut._settings.training import TrainingSettings


class Settings(NamedTuple):
    network: NetworkSettings
    training: TrainingSettings
    molecules: MoleculeSettings


def choose_settings(
    chosen: Mapping[str, Any], fallback: Mapping[str, Any] | None = None, of_molecules: bool = False
) -> Settings:
    """``fallback`` takes the place of some defaults."""
    groups = NetworkSettings, TrainingSettings, MoleculeSettings
    known = [name for group in groups for name in group.model_fields]
    for name in chosen:
        if name not in known:
            raise unknown_name("setting", str(name), known)
        if name in MoleculeSettings.model_fields and not of_molecules:
            raise HopcutError(f"the setting {name!r} would have no effect: it is for molecules")
    (network, training, molecules), below = (
        [{name: given[name] for name in group.model_fields if name in given} for group in groups]
        for given in (chosen, fallback or {})
    )
    try:
        settings = Settings(
            NetworkSettings.choose(below[0], **network),
            TrainingSettings(**below[1] | training),
            MoleculeSettings(**below[2] | molecules),
        )
    except ValidationError as error:
        first = error.errors()[0]
        if isinstance(cause := first.get("ctx", {}).get("error"), HopcutError):
            raise cause from None
        problem = first["msg"].replace("Input should", "it should")
        raise HopcutError(f"{first['loc'][0]} cannot be {first['input']!r}: {problem}") from None
    for name in settings.training.idle() & chosen.keys():
        schedule = settings.training.schedule
        raise HopcutError(f"the setting {name!r} would have no effect: schedule is {schedule}")
    return settings


def check_needed(chosen: Mapping[str, Any], node_level: bool, tasks: Collection[str] = ()) -> None:
    """Refuse the settings that only the targets show to have no effect."""
    if node_level and "pooling" in chosen:
        raise HopcutError("the setting 'pooling' would have no effect: the targets are the nodes'")
    balance = chosen.get("balance", False)
    if set(tasks) == {"regression"} and TypeAdapter(bool).validate_python(balance):
        raise HopcutError("balance would have no effect: no target has classes")
    if tasks and "regression" not in tasks and "regression_loss" in chosen:
        raise HopcutError("the setting 'regression_loss' would have no effect on classes")


def merge_choices(choices: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Choices of equal rank, none of which may overrule another. ``None`` is no choice."""
    merged: dict[str, Any] = {}
    for name, value in choices:
        if value is not None and str(merged.setdefault(name, value)) != str(value):
            raise HopcutError(f"{name} is set twice, to {merged[name]} and to {value}")
    return merged


def parse_assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise HopcutError(f"--set takes KEY=VALUE, as in --set hops=3, not {text!r}")
    return _spelling(name), value.strip().lower()


def parse_config(text: str, path: Path) -> dict[str, Any]:
    try:
        return {_spelling(name): value for name, value in tomllib.loads(text).items()}
    except tomllib.TOMLDecodeError as error:
        raise HopcutError(f"{path} is not valid TOML: {error}") from None


def _spelling(name: str) -> str:
    return name.strip().lower().replace("-", "_")
