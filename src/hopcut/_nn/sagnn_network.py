"""SAGNN (Zeng et al. 2023): one channel of message passing for each kind of subgraph."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from hopcut._graphs.vocabulary import Vocabulary
from hopcut._nn.batch import Batch
from hopcut._nn.dense import BatchNorm, Linear
from hopcut._nn.encoders import FeatureEncoder
from hopcut._nn.network import Network
from hopcut._nn.readout import Pooling
from hopcut._nn.sagnn_layers import GINELayer, PNALayer
from hopcut._settings.network import NetworkSettings
from hopcut._structure.encodings import encoding_columns

Convolution = Callable[[int], nn.Module]
"""Makes a layer of a given width that is called as ``layer(h, table, batch)``."""

READOUT_WIDTH = 24


class Channel(nn.Module):
    """With p_i the channel's encodings, and x and the result ``[nodes, width]``:

    h^0 = Linear[x, Linear(p_1), ...]
    h^l = h^(l-1) + dropout(ReLU(BatchNorm(conv_l(h^(l-1)))))
    out = Linear[h^L, ReLU(Linear_24(p_1)), ...]
    """

    def __init__(self, settings: NetworkSettings, names: list[str], conv: Convolution) -> None:
        super().__init__()
        width, columns = settings.width, encoding_columns(settings)

        def maps(outputs: int) -> nn.ModuleDict:
            # The ego encoding's last column counts its terms, and so stands for their biases.
            return nn.ModuleDict(
                {name: nn.Linear(columns[name], outputs, bias=name != "ego") for name in names}
            )

        self.into_input, self.into_readout = maps(width), maps(READOUT_WIDTH)
        self.enter = Linear((1 + len(names)) * width, width)
        self.convs = nn.ModuleList(conv(width) for _ in range(settings.layers))
        self.norms = nn.ModuleList(BatchNorm(width) for _ in range(settings.layers))
        self.dropout = nn.Dropout(settings.dropout)
        self.leave = Linear(width + len(names) * READOUT_WIDTH, width)

    def forward(self, x: Tensor, tables: Sequence[Tensor], batch: Batch) -> Tensor:
        def mapped(maps: nn.ModuleDict) -> list[Tensor]:
            return [linear(batch.encodings[name].to(x.dtype)) for name, linear in maps.items()]

        h = self.enter(torch.cat([x, *mapped(self.into_input)], dim=1))
        for conv, norm, table in zip(self.convs, self.norms, tables, strict=True):
            h = h + self.dropout(norm(conv(h, table, batch)).relu_())
        out: Tensor = self.leave(torch.cat([h, *map(torch.relu, mapped(self.into_readout))], dim=1))
        return out


class SAGNNetwork(Network):
    """out = Linear(dropout(ReLU(Linear(dropout(pool[ego channel, cut channel])))))

    Both channels also read the global encoding, and they share each layer's edge vectors. A channel
    whose encoding is off is left out, as long as one remains.
    """

    def __init__(
        self,
        settings: NetworkSettings,
        nodes: Vocabulary,
        edges: Vocabulary,
        outputs: int,
        node_level: bool,
        conv: Convolution | None = None,
    ) -> None:
        super().__init__()
        width, columns = settings.width, encoding_columns(settings)
        conv = conv or (GINELayer if settings.architecture.first == "gine" else PNALayer)
        common = ["global"] if "global" in columns else []
        names = [[own, *common] for own in ("ego", "cut") if own in columns] or [common]
        self.encoder = FeatureEncoder(nodes, width)
        self.edges = nn.ModuleList(FeatureEncoder(edges, width) for _ in range(settings.layers))
        self.channels = nn.ModuleList(Channel(settings, own, conv) for own in names)
        self.pooling = None if node_level else Pooling(settings.pooling, len(names) * width)
        self.head = nn.Sequential(
            nn.Dropout(settings.dropout),
            nn.Linear(len(names) * width, width),
            nn.ReLU(),
            nn.Dropout(settings.dropout),
            nn.Linear(width, outputs),
        )

    def node_vectors(self, batch: Batch) -> Tensor:
        x, tables = self.encoder(batch.nodes), [edges(batch.edge_kinds) for edges in self.edges]
        return torch.cat([channel(x, tables, batch) for channel in self.channels], dim=1)

    def hidden_parts(self) -> list[nn.Module | None]:
        names = "enter", "convs", "leave"
        return [channel.get_submodule(name) for channel in self.channels for name in names]
