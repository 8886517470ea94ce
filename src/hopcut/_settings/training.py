"""The settings that shape a training run."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class TrainingSettings(BaseModel):
    """Each field is described in docs/settings.md."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    epochs: int = Field(default=40, ge=1)
    batch_size: int = Field(default=64, ge=1)
    seed: int = Field(default=0, ge=0, lt=2**63)
    ensemble: int = Field(default=1, ge=1, le=100)
    balance: bool = False
    optimizer: Literal["muon", "adamw", "adam"] = "muon"
    learning_rate: float = Field(default=0.008, gt=0)
    weight_decay: float = Field(default=0.2, ge=0)
    schedule: Literal["cosine", "constant", "plateau", "step"] = "cosine"
    schedule_factor: float = Field(default=0.5, gt=0, lt=1)
    schedule_epochs: int = Field(default=10, ge=1)
    mixed_precision: bool = False
    regression_loss: Literal["huber", "mse", "mae"] = "huber"

    def idle(self) -> set[str]:
        """The settings that this schedule does not read."""
        has_steps = self.schedule in {"plateau", "step"}
        return set() if has_steps else {"schedule_factor", "schedule_epochs"}
