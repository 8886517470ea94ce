"""Graph neural networks that see rings, symmetry and substructure.

The public interface is ``__all__`` here, in ``hopcut.nn`` and in ``hopcut.transforms``. Modules
with a leading underscore are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hopcut._errors import HopcutError

if TYPE_CHECKING:
    from hopcut._workflow.distinguish import distinguish
    from hopcut._workflow.estimators import HopcutClassifier, HopcutRegressor
    from hopcut._workflow.model import Model, load
    from hopcut._workflow.train import train

__version__ = "0.1.0"
__all__ = [
    "HopcutClassifier",
    "HopcutError",
    "HopcutRegressor",
    "Model",
    "distinguish",
    "load",
    "train",
]

# Imported on first use, so that `hopcut --help` does not wait for torch.
_HOMES = {
    "distinguish": "_workflow.distinguish",
    "HopcutClassifier": "_workflow.estimators",
    "HopcutRegressor": "_workflow.estimators",
    "Model": "_workflow.model",
    "load": "_workflow.model",
    "train": "_workflow.train",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hopcut' has no attribute {name!r}")
    return getattr(import_module(f"hopcut.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
