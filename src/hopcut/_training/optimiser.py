"""Which parameters get which update rule."""

import torch
from torch import Tensor

from hopcut._nn.network import Network
from hopcut._settings.training import TrainingSettings
from hopcut._training.muon import Muon


class Optimiser:
    """AdamW or Adam, with Muon for the hidden matrices if the settings ask for it."""

    def __init__(self, network: Network, settings: TrainingSettings) -> None:
        self._peak = settings.learning_rate
        matrices = network.hidden_matrices() if settings.optimizer == "muon" else []
        taken = set(matrices)
        others = [parameter for parameter in network.parameters() if parameter not in taken]
        decay = settings.weight_decay
        adam = torch.optim.Adam if settings.optimizer == "adam" else torch.optim.AdamW
        self._rules: list[torch.optim.Optimizer] = [
            adam(others, self._peak, weight_decay=decay, fused=True)
        ]
        if matrices:
            self._rules.append(Muon(matrices, self._peak, decay))

    def step(self, factor: float) -> None:
        """Apply the gradients at this share of the peak rate, and clear them."""
        for rule in self._rules:
            rule.param_groups[0]["lr"] = self._peak * factor
            rule.step()
            rule.zero_grad()

    def state(self) -> dict[str, Tensor]:
        return {
            f"{number}.{parameter}.{name}": tensor
            for number, rule in enumerate(self._rules)
            for parameter, tensors in rule.state_dict()["state"].items()
            for name, tensor in tensors.items()
        }

    def restore(self, state: dict[str, Tensor]) -> None:
        saved = [rule.state_dict() for rule in self._rules]
        for key, tensor in state.items():
            number, parameter, name = key.split(".")
            saved[int(number)]["state"].setdefault(int(parameter), {})[name] = tensor
        for rule, contents in zip(self._rules, saved, strict=True):
            rule.load_state_dict(contents)
