"""What one setting and one seed gave. Each is a file, so that nothing is run twice."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from hopcut._errors import HopcutError
from hopcut._io.atomic import write_atomically


class Figure(BaseModel):
    metric: str
    variant: str = ""
    """What sets it apart among one protocol's figures"""
    values: list[float]
    """One for each fold; none if the test part was not scored"""
    validation: float | None = None
    selected_on_test: bool = False
    ceiling: float | None = None
    """What exact colour refinement allows on the whole data set"""


class Measurement(BaseModel):
    model: str
    task: str
    setting: dict[str, Any]
    seed: int
    data_digest: str
    figures: list[Figure]
    parameters: int
    epochs: int
    """The most that one network trained for"""
    cpu_seconds: float
    seconds: float
    hardware: str

    def write(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json(exclude_defaults=True) + "\n")

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError:
            raise HopcutError(f"{path} is damaged; delete it, or run without --resume") from None
