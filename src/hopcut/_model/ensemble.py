"""A model's members, and what they say of samples."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch

from hopcut._data.samples import Samples
from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Floats
from hopcut._graphs.profiles import Bits
from hopcut._model.description import Description
from hopcut._nn.network import Network
from hopcut._structure.structured import StructuredGraphs
from hopcut._structure.tanimoto import nearest_similarity
from hopcut._training.calibration import Opinions
from hopcut._training.checkpoint import Tensors
from hopcut._training.forecast import Forecast
from hopcut._training.inference import network_outputs
from hopcut._training.process import GaussianProcess

FINGERPRINTS, PROCESS = "fingerprints", "process"


def network_prefix(member: int) -> str:
    return f"network{member}"


@dataclass(frozen=True)
class Ensemble:
    description: Description
    networks: list[Network]
    process: GaussianProcess | None
    fingerprints: Bits | None
    """Of the training molecules"""

    @classmethod
    def of_tensors(cls, description: Description, tensors: Tensors, device: torch.device) -> Self:
        def section(prefix: str) -> Tensors:
            pairs = ((name.partition("."), tensor) for name, tensor in tensors.items())
            return {rest: tensor for (first, _, rest), tensor in pairs if first == prefix}

        networks, sizes = [], description.network
        misfit = HopcutError("the model is damaged: its weights do not fit its settings")
        # Each layer has at least this many weights, so edited sizes cannot exhaust the memory.
        if sizes.layers * sizes.width**2 / sizes.hops > sum(t.numel() for t in tensors.values()):
            raise misfit
        try:
            for member in range(description.training.ensemble):
                # Building a network draws weights, which must not move the caller's generator.
                with torch.random.fork_rng([]):
                    networks.append(description.new_network())
                networks[-1].load_state_dict(section(network_prefix(member)))
                networks[-1].to(device)
            has_process = description.molecules.gaussian_process
            process = GaussianProcess.of_tensors(section(PROCESS)) if has_process else None
        except (RuntimeError, KeyError):
            raise misfit from None
        known = tensors[FINGERPRINTS].numpy() if FINGERPRINTS in tensors else None
        return cls(description, networks, process, known)

    def tensors(self) -> Tensors:
        sections = {network_prefix(at): net.state_dict() for at, net in enumerate(self.networks)}
        sections[PROCESS] = self.process.tensors() if self.process else {}
        tensors = {
            f"{prefix}.{name}": tensor.cpu().contiguous()
            for prefix, section in sections.items()
            for name, tensor in section.items()
        }
        if self.fingerprints is not None:
            tensors[FINGERPRINTS] = torch.from_numpy(self.fingerprints)
        return tensors

    def structure(self, samples: Samples) -> StructuredGraphs:
        return self.description.structure(samples.graphs, torch.get_num_threads())

    def opinions(
        self, samples: Samples, data: StructuredGraphs, similarity: Floats | None
    ) -> Opinions:
        outputs = network_outputs(self.networks, data, np.arange(len(data))).double().numpy()
        profiles = samples.profiles
        second = self.process(profiles) if self.process and profiles is not None else None
        return Opinions(outputs, second, similarity)

    def similarity(self, samples: Samples) -> Floats | None:
        if self.fingerprints is None or samples.profiles is None:
            return None
        return nearest_similarity(samples.profiles.fingerprints, self.fingerprints)

    def forecast(self, samples: Samples) -> Forecast:
        opinions = self.opinions(samples, self.structure(samples), self.similarity(samples))
        return Forecast.of(self.description.targets, self.description.calibrations, opinions)
