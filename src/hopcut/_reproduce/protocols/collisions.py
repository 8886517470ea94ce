"""KP-GNN's Figure 4: how many nodes and graphs one untrained layer cannot tell apart."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import torch
from scipy.spatial import KDTree
from torch import Tensor

from hopcut._graphs.arrays import Floats
from hopcut._nn.batch import Batch
from hopcut._nn.kp_layers import SlicedLayer
from hopcut._nn.kp_network import KPNetwork
from hopcut._nn.network import Network
from hopcut._reproduce.bench import Bench
from hopcut._reproduce.measurement import Figure

NODE_LEVEL_GRAPHS = 10
SQUARED_DISTANCE = 1e-10


@dataclass(frozen=True)
class Collisions:
    validates: ClassVar[bool] = False

    @torch.no_grad()
    def __call__(self, bench: Bench) -> list[Figure]:
        graphs, figures = bench.dataset.graphs, []
        network, sizes = bench.network(0).double().eval(), np.diff(graphs.node_starts)
        for size in np.unique(sizes):
            nodes: list[Floats] = []
            sums = []
            for block in graphs.blocks(np.flatnonzero(sizes == size), NODE_LEVEL_GRAPHS):
                batch = Batch.of(bench.description.structure(block, 1), bench.device)
                vectors = _vectors(network, batch).cpu().numpy()
                nodes = nodes or [vectors]
                sums.append(vectors.reshape(len(block), size, -1).sum(1))
            figures += [
                Figure(
                    metric="share_alike",
                    variant=f"{level}, n = {size}",
                    values=[share_alike(np.concatenate(found))],
                )
                for level, found in (("nodes", nodes), ("graphs", sums))
            ]
        return figures


def share_alike(vectors: Floats) -> float:
    """Of all pairs of rows."""
    distinct, counts = np.unique(vectors.round(9), axis=0, return_counts=True)
    tree, rows = KDTree(distinct), len(vectors)
    near = tree.count_neighbors(tree, SQUARED_DISTANCE**0.5, weights=counts.astype(float))
    return float((near - rows) / (rows * (rows - 1)))


def _vectors(network: Network, batch: Batch) -> Tensor:
    """K-GIN's hops side by side, as in the simulation, which has no combination of them."""
    if not isinstance(network, KPNetwork):
        return network.node_vectors(batch)
    layer = network.layers[0]
    assert isinstance(layer, SlicedLayer)
    ones = layer.codes(batch).new_ones(layer.hops, len(batch.graph_of_node), layer.slice_width)
    return layer.per_hop(ones, batch, None).transpose(0, 1).flatten(1)
