"""What all networks have in common."""

import torch
from torch import Tensor, nn

from hopcut._nn.batch import Batch
from hopcut._nn.dense import PerHopLinear
from hopcut._nn.encoders import FeatureEncoder
from hopcut._nn.readout import Pooling


class Network(nn.Module):
    """out = head(pooling(node_vectors)), ``[graphs, outputs]``; unpooled, ``[nodes, outputs]``."""

    pooling: Pooling | None
    head: nn.Sequential

    def node_vectors(self, batch: Batch) -> Tensor:
        """``[nodes, channels]``"""
        raise NotImplementedError

    def hidden_parts(self) -> list[nn.Module | None]:
        """The modules that map hidden states to hidden states."""
        raise NotImplementedError

    def embed(self, batch: Batch) -> Tensor:
        """What the head reads, ``[graphs or nodes, channels]``"""
        vectors = self.node_vectors(batch)
        return vectors if self.pooling is None else self.pooling(vectors, batch)

    def forward(self, batch: Batch) -> Tensor:
        out: Tensor = self.head(self.embed(batch))
        return out

    def hidden_matrices(self) -> list[Tensor]:
        encoders = {part.linear for part in self.modules() if isinstance(part, FeatureEncoder)}
        return [
            module.weight
            for part in self.hidden_parts()
            if part is not None
            for module in part.modules()
            if isinstance(module, nn.Linear | PerHopLinear) and module not in encoders
        ]

    @property
    def embedding_width(self) -> int:
        return next(layer for layer in self.head if isinstance(layer, nn.Linear)).in_features

    @property
    def output_layer(self) -> nn.Linear:
        return next(layer for layer in reversed(self.head) if isinstance(layer, nn.Linear))

    @property
    def device(self) -> torch.device:
        return self.output_layer.weight.device

    @property
    def parameter_count(self) -> int:
        return sum(parameter.numel() for parameter in self.parameters())
