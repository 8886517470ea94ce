"""Your own network from hopcut's layers: it learns the number of triangles at each node."""

import networkx as nx
import torch
from torch import Tensor, nn
from torch_geometric.data import Batch
from torch_geometric.utils import from_networkx

from hopcut.nn import KPGINConv
from hopcut.transforms import KHop


class TriangleCounter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = KPGINConv(1, 32, hops=2), KPGINConv(32, 32, hops=2)
        self.head = nn.Linear(32, 1)

    def forward(self, batch: Batch) -> Tensor:
        h = self.first(batch.x, batch).relu()
        return self.head(h + self.second(h, batch).relu()).squeeze(1)


def regular_graphs(seeds: range) -> Batch:
    graphs = []
    for seed in seeds:
        graph = nx.random_regular_graph(4, 12, seed)
        data = from_networkx(graph)
        data.x = torch.ones(12, 1)
        data.y = torch.tensor([float(nx.triangles(graph, node)) for node in graph])
        graphs.append(KHop(hops=2)(data))
    return Batch.from_data_list(graphs)


torch.manual_seed(0)
train, unseen = regular_graphs(range(40)), regular_graphs(range(40, 50))
network = TriangleCounter()
optimiser = torch.optim.Adam(network.parameters(), lr=0.01)
for _ in range(150):
    optimiser.zero_grad()
    nn.functional.mse_loss(network(train), train.y).backward()
    optimiser.step()

right = (network(unseen).round() == unseen.y).float().mean()
print(f"{right:.0%} of the nodes of unseen graphs get their exact count")
