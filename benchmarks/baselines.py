"""The networks that hopcut is timed against, written plainly in PyTorch Geometric."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric.data import Batch, Data
from torch_geometric.loader import DataLoader
from torch_geometric.nn import GINEConv, MessagePassing, global_add_pool

from hopcut._graphs.graphs import Attributes, Graphs
from hopcut._structure.hops import find_hops

ELEMENTS, CODES = 119, 64


def _mlp(width: int) -> nn.Sequential:
    return nn.Sequential(
        *(nn.Linear(width, width), nn.BatchNorm1d(width), nn.ReLU()),
        *(nn.Linear(width, width), nn.BatchNorm1d(width), nn.ReLU()),
    )


class GINE(nn.Module):
    """One hop: a bond embedding and a GINEConv in each layer."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.bonds, self.conv = nn.Embedding(CODES, width), GINEConv(_mlp(width))

    def forward(self, states: list[Tensor], batch: Batch) -> Tensor:
        return self.conv(states[-1], batch.edge_index, self.bonds(batch.edge_attr))


class MaskedKHop(MessagePassing):
    """KP-GIN+ as its paper formulates it: each pair's [hops, width] message, masked by hop.

    The peripheral term is left out, which can only make this baseline faster.
    """

    def __init__(self, width: int, hops: int) -> None:
        super().__init__(aggr="add", node_dim=0)
        self.hops, self.codes, self.mlp = hops, nn.Embedding(CODES, width), _mlp(width)
        self.combine = nn.Parameter(torch.zeros(hops, width))

    def forward(self, states: list[Tensor], batch: Batch) -> Tensor:
        x = torch.stack(states[::-1][: self.hops], dim=1)
        per_hop = self.propagate(batch.edge_index, x=x, codes=batch.edge_attr[:, : self.hops])
        return self.mlp((functional.gelu(per_hop) * self.combine.softmax(0)).sum(1))

    def message(self, x_j: Tensor, codes: Tensor) -> Tensor:
        return (x_j + self.codes(codes)).masked_fill(codes[..., None] == 0, 0)


class Stack(nn.Module):
    def __init__(self, layers: list[nn.Module], width: int) -> None:
        super().__init__()
        self.atoms, self.layers = nn.Embedding(ELEMENTS, width), nn.ModuleList(layers)
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) for _ in layers)
        self.merge, self.head = nn.Linear((len(layers) + 1) * width, width), nn.Linear(width, 1)

    def forward(self, batch: Batch) -> Tensor:
        states = [self.atoms(batch.x)]
        for layer, norm in zip(self.layers, self.norms, strict=True):
            states.append(norm(layer(states, batch)) + states[-1])
        merged = self.merge(torch.cat(states, dim=1)).relu()
        return self.head(global_add_pool(merged, batch.batch))


class Run:
    """A network with Adam and PyG's own loader."""

    def __init__(self, network: Stack, data: list[Data], batch_size: int) -> None:
        self.network, self.loader = network, DataLoader(data, batch_size, shuffle=True)
        self.adam = torch.optim.Adam(network.parameters())

    def epoch(self) -> None:
        for batch in self.loader:
            self.adam.zero_grad()
            functional.mse_loss(self.network(batch), batch.y).backward()
            self.adam.step()


def _first_type(attributes: Attributes) -> Tensor:
    """0 where there is none."""
    return torch.from_numpy(attributes.types[:, :1].sum(1)).long()


def as_data(graphs: Graphs, labels: Tensor, hops: int) -> list[Data]:
    """Each graph with an edge for each pair within ``hops``, and its code at each hop (0: none)."""
    found = []
    for number, label in enumerate(labels):
        graph = graphs.take(graphs.select(torch.tensor([number]).numpy()))
        lists = find_hops(graph, hops, "spd", CODES - 1)
        size, lengths = graph.node_count, torch.from_numpy(lists.starts).diff().flatten()
        slots = torch.repeat_interleave(lengths)
        codes = torch.from_numpy(lists.paths).long()
        codes[: len(graph.neighbours)] = _first_type(graph.edges)
        by_hop = functional.one_hot(slots // size, hops) * codes[:, None]
        found.append(
            Data(
                x=_first_type(graph.nodes),
                edge_index=torch.stack([torch.from_numpy(lists.sources).long(), slots % size]),
                edge_attr=by_hop if hops > 1 else codes,
                y=label.view(1, 1),
            )
        )
    return found
