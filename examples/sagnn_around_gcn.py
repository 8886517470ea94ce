"""SAGNN around a stock convolution tells a hexagon from two triangles, which GCN alone cannot."""

import networkx as nx
import torch
from torch_geometric.data import Batch
from torch_geometric.nn import GCNConv
from torch_geometric.utils import from_networkx

from hopcut.nn import SAGNN
from hopcut.transforms import Substructures

torch.manual_seed(0)
graphs = nx.cycle_graph(6), nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3))
batch = Batch.from_data_list([Substructures()(from_networkx(graph)) for graph in graphs])

network = SAGNN(lambda width: GCNConv(width, width), out_channels=2, layers=2, width=16)
optimiser = torch.optim.Adam(network.parameters(), lr=0.01)
for _ in range(50):
    optimiser.zero_grad()
    torch.nn.functional.cross_entropy(network(batch), torch.tensor([0, 1])).backward()
    optimiser.step()

print("classes:", network.eval()(batch).argmax(1).tolist())
