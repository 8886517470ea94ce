"""The ``hopcut`` network: K-hop messages, filtered by what each pair of nodes has in common."""

from torch import Tensor, nn

from hopcut._graphs.vocabulary import Vocabulary
from hopcut._nn.batch import Batch
from hopcut._nn.dense import GELU, Linear, RunningMean
from hopcut._nn.encoders import FeatureEncoder
from hopcut._nn.hopcut_inputs import EncodingInput, PairInput, PeripheralInput
from hopcut._nn.network import Network
from hopcut._nn.readout import Pooling
from hopcut._ops.aggregate import filtered_sums
from hopcut._ops.gelu import gelu
from hopcut._settings.network import NetworkSettings
from hopcut._structure.encodings import encoding_columns


class FilterLayer(nn.Module):
    """With r the vector of the pair (v, u), and h ``[nodes, width]``:

    z(v) = Linear(LayerNorm(h(v)))
    m(v) = z(v) + Σ_k Σ_{u ∈ Q_k(v)} Linear(r) ⊙ z(u) / k
    g(v) = h(v) + dropout(Linear(GELU(m(v))))
    h'(v) = g(v) + dropout(MLP(LayerNorm(g(v))))
    """

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.filter = nn.Linear(width, width)
        self.value = nn.Sequential(nn.LayerNorm(width), Linear(width, width))
        self.merge = Linear(width, width)
        self.update = nn.Sequential(
            nn.LayerNorm(width), Linear(width, 2 * width), GELU(), Linear(2 * width, width)
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, h: Tensor, pair_vectors: Tensor, batch: Batch) -> Tensor:
        values, hop = self.value(h), batch.pair_kinds[:, :1] + 1
        sums = values + filtered_sums(values, self.filter(pair_vectors) / hop, batch.pairs)
        h = h + self.dropout(self.merge(gelu(sums)))
        out: Tensor = h + self.dropout(self.update(h))
        return out


class HopcutNetwork(Network):
    """h^0 = encode(nodes) + encodings + peripheral subgraphs, then ``FilterLayer``s, and

        out = MLP(pool(h^L))

    A sum over nodes is divided by the training graphs' mean size, so that one learning rate suits
    molecules and proteins.
    """

    def __init__(
        self,
        settings: NetworkSettings,
        nodes: Vocabulary,
        edges: Vocabulary,
        outputs: int,
        node_level: bool,
    ) -> None:
        super().__init__()
        width = settings.width
        self.encoder = FeatureEncoder(nodes, width)
        self.structure = nn.ModuleList()
        if encoding_columns(settings):
            self.structure.append(EncodingInput(settings))
        if settings.peripheral_encoding:
            self.structure.append(PeripheralInput(settings, edges))
        self.pairs = PairInput(settings, edges)
        self.layers = nn.ModuleList(
            FilterLayer(width, settings.dropout) for _ in range(settings.layers)
        )
        self.pooling = None if node_level else Pooling(settings.pooling, width)
        self.size = RunningMean() if settings.pooling == "sum" and not node_level else None
        self.head = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, outputs))

    def node_vectors(self, batch: Batch) -> Tensor:
        h: Tensor = sum((part(batch) for part in self.structure), self.encoder(batch.nodes))
        pair_vectors = self.pairs(batch)
        for layer in self.layers:
            h = layer(h, pair_vectors, batch)
        if self.size is not None:
            h = h / self.size(max(1, len(h) / batch.graph_count))
        return h

    def hidden_parts(self) -> list[nn.Module | None]:
        return [self.layers]
