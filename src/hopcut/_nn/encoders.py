"""From what nodes, edges and pairs carry to vectors."""

import torch
from torch import Tensor, nn

from hopcut._graphs.vocabulary import Vocabulary
from hopcut._nn.batch import Batch, Features


class FeatureEncoder(nn.Module):
    """out = Σ_c Emb_c(types[:, c]) + Linear(values), of shape ``[rows, width]``.

    A type that training never saw adds nothing. Without any column, every row gets one learned
    vector.
    """

    offsets: Tensor

    def __init__(self, vocabulary: Vocabulary, width: int) -> None:
        super().__init__()
        sizes, continuous = vocabulary.sizes, vocabulary.continuous
        self.register_buffer("offsets", torch.tensor([0, *sizes]).cumsum(0)[:-1], persistent=False)
        self.embedding = nn.Embedding(sum(sizes), width) if sum(sizes) else None
        self.linear = nn.Linear(continuous, width) if continuous else None
        self.constant = None if sum(sizes) or continuous else nn.Parameter(torch.randn(width))

    def forward(self, features: Features) -> Tensor:
        if self.constant is not None:
            return self.constant.expand(len(features.types), -1)
        parts = []
        if self.embedding is not None:
            table, types = self.embedding.weight, features.types
            parts.append(
                nn.functional.embedding_bag(
                    torch.where(types < 0, 0, types + self.offsets),
                    table,
                    mode="sum",
                    per_sample_weights=(types >= 0).to(table.dtype),
                )
            )
        if self.linear is not None:
            parts.append(self.linear(features.values.to(self.linear.weight.dtype)))
        return sum(parts[1:], parts[0])


class CodeTable(nn.Module):
    """The vectors e that a layer adds to its messages, ``[edge kinds + path codes, width]``.

    At hop 1, e encodes the edge's features; at later hops, the number of paths.
    """

    def __init__(self, edges: Vocabulary, path_codes: int, hops: int, width: int) -> None:
        super().__init__()
        self.edges = FeatureEncoder(edges, width)
        self.paths = nn.Embedding(path_codes, width) if hops > 1 else None

    def forward(self, batch: Batch) -> Tensor:
        edges: Tensor = self.edges(batch.edge_kinds)
        return edges if self.paths is None else torch.cat([edges, self.paths.weight])
