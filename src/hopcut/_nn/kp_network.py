"""The backbone that the KP-GNN models, and plain GIN, configure."""

import torch
from torch import Tensor, nn

from hopcut._graphs.vocabulary import Vocabulary
from hopcut._nn.batch import Batch
from hopcut._nn.dense import BatchNorm
from hopcut._nn.encoders import FeatureEncoder
from hopcut._nn.kp_layers import build_layer
from hopcut._nn.network import Network
from hopcut._nn.peripheral import PeripheralEncoder
from hopcut._nn.readout import JumpingKnowledge, Pooling
from hopcut._nn.virtual_node import VirtualNode
from hopcut._ops.aggregate import often_mixed
from hopcut._settings.network import NetworkSettings
from hopcut._structure.structured import peripheral_shape


class KPNetwork(Network):
    """From a batch to ``[graphs, outputs]``:

        h^0 = encode(nodes)
        h^l = dropout(BatchNorm(layer_l(h^0, ..., h^(l-1)))) + h^(l-1)
        out = Linear(pool(dropout(jumping_knowledge(h^0, ..., h^L))))

    The residual is optional and the last layer has no dropout. A virtual node is added to
    h^(l-1) just before layer l, and stays in it.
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
        architecture, width, depth = settings.architecture, settings.width, settings.layers
        self.residual = settings.residual
        self.rereads_states = architecture.first == "gin+"
        self.encoder = FeatureEncoder(nodes, width)
        self.peripheral = (
            peripheral_encoder(settings, edges) if settings.peripheral_encoding else None
        )
        self.layers = nn.ModuleList(
            build_layer(
                architecture.rest if index else architecture.first, index + 1, settings, edges
            )
            for index in range(depth)
        )
        self.norms = nn.ModuleList(BatchNorm(width) for _ in range(depth))
        self.dropout = nn.Dropout(settings.dropout)
        self.virtual_node = VirtualNode(depth, width) if settings.virtual_node else None
        self.jumping_knowledge = JumpingKnowledge(settings.jumping_knowledge, depth + 1, width)
        self.pooling = None if node_level else Pooling(settings.pooling, width)
        self.head = nn.Sequential(nn.Linear(width, outputs))

    def node_vectors(self, batch: Batch) -> Tensor:
        peripheral = None if self.peripheral is None else self.peripheral(batch.peripheral_rows)
        virtual = None if self.virtual_node is None else self.virtual_node.first(batch)
        states = [self.encoder(batch.nodes)]
        for index, (layer, norm) in enumerate(zip(self.layers, self.norms, strict=True)):
            is_last = index == len(self.layers) - 1
            if self.virtual_node is not None and virtual is not None:
                states[-1] = states[-1] + virtual.index_select(0, batch.graph_of_node)
                if not is_last:
                    virtual = self.virtual_node.after(index, virtual, states[-1], batch)
            if self.rereads_states:
                states[-1] = often_mixed(states[-1])
            h = norm(layer(states, batch, peripheral))
            if not is_last:
                h = self.dropout(h)
            states.append(h + states[-1] if self.residual else h)
        out: Tensor = self.dropout(self.jumping_knowledge(states))
        return out

    def hidden_parts(self) -> list[nn.Module | None]:
        return [self.layers, self.virtual_node, self.jumping_knowledge]


def peripheral_encoder(settings: NetworkSettings, edges: Vocabulary) -> PeripheralEncoder:
    if settings.architecture.sliced:
        width, gate = settings.width // settings.hops, torch.sigmoid
    else:
        # The published KP-GIN+ alone gates with tanh; it is kept so that its figures carry over.
        width, gate = settings.width, torch.tanh
    return PeripheralEncoder(peripheral_shape(settings), edges.first_size, width, gate)
