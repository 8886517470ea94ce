"""From a user's options to the trials that they ask for, and each trial's runs."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from hopcut._errors import HopcutError, located, unknown_name
from hopcut._reproduce.recipe import Choices, Recipe, Trial
from hopcut._reproduce.recipes import RECIPES
from hopcut._settings.architectures import DEFAULT_MODEL
from hopcut._settings.choices import Settings, choose_settings
from hopcut._settings.network import STRUCTURE

_NOT_SETTABLE = {
    "model": "pick rows with --model",
    "seed": "--seeds N runs the first N",
    "ensemble": "each row is one network",
    "balance": "no benchmark weights its classes",
}


@dataclass(frozen=True)
class Run:
    """One setting of a trial, with one seed."""

    settings: Settings
    shown: dict[str, Any]
    """The settings that the recipe or the user chose and that have an effect"""
    name: str
    """The same for the same work, whichever recipe asks for it"""


@dataclass(frozen=True)
class Request:
    name: str
    models: Sequence[str] = ()
    tasks: Sequence[str] = ()
    table: str | None = None
    chosen: Mapping[str, Any] = field(default_factory=dict)
    seeds: int | None = None
    full: bool = False
    scores_test: bool = True

    @property
    def recipe(self) -> Recipe:
        if self.name not in RECIPES:
            raise unknown_name("recipe", self.name, RECIPES)
        return RECIPES[self.name]

    def trials(self) -> list[Trial]:
        for name in _NOT_SETTABLE.keys() & self.chosen.keys():
            raise HopcutError(f"{name} cannot be set here: {_NOT_SETTABLE[name]}")
        if self.seeds is not None and self.seeds < 1:
            raise HopcutError(f"seeds must be at least 1, not {self.seeds}")
        trials = self.recipe.trials(self.full)
        if "epochs" not in trials[0].settings:
            for name in self.chosen.keys() - {*STRUCTURE, "width"}:
                raise HopcutError(f"{name} would have no effect: nothing is trained or pooled")
        if not self.models:
            trials = [trial for trial in trials if trial.model != DEFAULT_MODEL]
        if not self.full and (wanted := {task.casefold() for task in self.tasks}):
            here, there = (
                {t.task.casefold() for t in self.recipe.trials(x)} for x in (False, True)
            )
            for task in wanted & there - here:
                raise HopcutError(f"{task!r} has rows of its own only with --full")
        for what, asked in (("model", self.models), ("task", self.tasks)):
            trials = _picked(trials, what, asked)
        if self.table:
            tables = list(dict.fromkeys(trial.table for trial in trials))
            ending = f" {self.table.casefold()}"
            if not (trials := [t for t in trials if f" {t.table.casefold()}".endswith(ending)]):
                raise unknown_name("table", self.table, tables)
        for name, value in self.chosen.items():
            trials = _with_setting(trials, name, value, keep_others=bool(self.models))
        return list({(t.table, self.runs(t)[0][0].name): t for t in trials}.values())

    def label(self, trial: Trial, setting: Choices) -> str:
        """What sets a row apart from its neighbours, and from the recipe."""
        names = {**trial.own, **trial.grid[0], **_without(self.chosen, {"epochs"})}
        return " ".join(f"{k}={str(setting[k]).lower()}" for k in names if k in setting)

    def runs(self, trial: Trial) -> list[list[Run]]:
        """For each point of the grid, each seed's."""
        seeds = range(self.seeds or (trial.seeds if self.full else 1))
        points = {repr(_without(p, self.chosen)): p for p in trial.grid}.values()
        return [[self._run(trial, point, seed) for seed in seeds] for point in points]

    def _run(self, trial: Trial, point: Choices, seed: int) -> Run:
        given = {**trial.settings, **point, **trial.own}
        if "epochs" in self.chosen:  # A schedule that was cut short would end at a high rate.
            given["schedule"] = "cosine"
        with located(trial.model):
            settings = choose_settings({**self.chosen, "model": trial.model, "seed": seed}, given)
        idle = {*settings.network.idle(), *settings.training.idle()}
        values = {k: v for group in settings for k, v in group if k not in idle}
        shown = {name: values[name] for name in {**given, **self.chosen} if name in values}
        changed = {k: v for g in settings for k, v in g.model_dump(exclude_defaults=True).items()}
        work = [trial.task, repr(trial.protocol), _without(changed, idle), self.scores_test]
        digest = hashlib.sha256(json.dumps(work, sort_keys=True).encode()).hexdigest()[:10]
        return Run(settings, shown, re.sub(r"[^\w+]+", "-", f"{trial.task} {trial.model} {digest}"))


def _without(choices: Choices, names: Any) -> dict[str, Any]:
    return {name: value for name, value in choices.items() if name not in names}


def _picked(trials: list[Trial], what: str, asked: Sequence[str]) -> list[Trial]:
    known = {getattr(trial, what).casefold(): getattr(trial, what) for trial in trials}
    for name in asked:
        if name.casefold() not in known:
            raise unknown_name(f"{what} in these rows called", name, known.values())
    wanted = {name.casefold() for name in asked}
    return [trial for trial in trials if not asked or getattr(trial, what).casefold() in wanted]


def _with_setting(trials: list[Trial], name: str, value: Any, keep_others: bool) -> list[Trial]:
    """A value that some rows have picks those. Any other makes rows that were never published.

    ``keep_others`` also keeps the models that have no such rows.
    """

    def has(trial: Trial) -> bool:
        return str(trial.own.get(name)).lower() == str(value).lower()

    having = {trial.model for trial in trials if has(trial)}
    return [
        trial if has(trial) or name not in trial.own else replace(trial, published={})
        for trial in trials
        if has(trial) or not having or (keep_others and trial.model not in having)
    ]
