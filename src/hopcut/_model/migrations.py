"""From the folders of earlier formats to the present one."""

from hopcut._model.description import Description
from hopcut._model.ensemble import network_prefix
from hopcut._training.calibration import Calibration
from hopcut._training.checkpoint import Tensors


def migrate(
    version: int, description: Description, weights: Tensors
) -> tuple[Description, Tensors]:
    if version == 1:
        # One network, whose outputs are the predictions as they stand.
        weights = {f"{network_prefix(0)}.{name}": tensor for name, tensor in weights.items()}
        calibrations = (Calibration(),) * len(description.targets)
        description = description.model_copy(update={"calibrations": calibrations})
    return description, weights
