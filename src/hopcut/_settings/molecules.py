"""The settings that only a model of molecules has."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class MoleculeSettings(BaseModel):
    """Each field is described in docs/settings.md. As they stand, they add and change nothing."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    salts: Literal["keep", "strip"] = "keep"
    stereo: bool = True
    atom_properties: bool = False
    gaussian_process: bool = False
