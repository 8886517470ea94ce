"""One line of a result: our figure beside the published one."""

from typing import Any

from pydantic import BaseModel


class Row(BaseModel):
    """docs/reproduce.md describes the fields."""

    table: str
    task: str
    model: str
    label: str
    setting: dict[str, Any]
    metric: str | None = None
    variant: str = ""
    published: float | None = None
    ours: float | None = None
    spread: float | None = None
    validation: float | None = None
    ceiling: float | None = None
    selected_on_test: bool = False
    seeds: int = 0
    folds: int = 0
    parameters: int | None = None
    epochs: int | None = None
    cpu_seconds: float | None = None
    seconds: float | None = None
    hardware: str | None = None
