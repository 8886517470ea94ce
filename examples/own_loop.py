"""A named network in your own training loop, on graphs that no 1-hop network can tell apart."""

import networkx as nx
import torch
from torch_geometric.loader import DataLoader
from torch_geometric.transforms import Compose
from torch_geometric.utils import from_networkx

from hopcut.nn import build_model
from hopcut.transforms import KHop, Substructures

torch.manual_seed(0)
transform = Compose([KHop(hops=4), Substructures()])
graphs = []
for label, skip in enumerate([2, 3, 4, 5, 6, 9, 11, 12, 13, 16]):
    data = from_networkx(nx.circulant_graph(41, [1, skip]))
    data.y = torch.tensor([label])
    graphs.append(transform(data))

network = build_model("hopcut", out_channels=10, hops=4, layers=2, width=32)
optimiser = torch.optim.Adam(network.parameters(), lr=0.003)
loader = DataLoader(graphs, batch_size=10)
for _ in range(100):
    for batch in loader:
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network(batch), batch.y).backward()
        optimiser.step()

network.eval()
right = sum((network(batch).argmax(1) == batch.y).sum().item() for batch in loader)
print(f"{right} of 10 circular skip-link graphs recognised")
