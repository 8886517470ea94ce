"""Draw docs/concepts.png, with hopcut's own hops and cut."""

from pathlib import Path

import networkx as nx
import numpy as np
from matplotlib.figure import Figure
from rdkit import Chem
from rdkit.Chem import rdDepictor

from hopcut._chem.features import molecule_graphs
from hopcut._structure.cut import find_blocks
from hopcut._structure.hops import find_hops

NICOTINE, CENTRE = "CN1CCCC1c1cccnc1", 5
GREY, RED, COLOURS = "#d5d8dc", "#c0392b", ["#2471a3", "#e69f00", "#2e9e6b", "#9b59b6", "#56b4e9"]

molecule = Chem.MolFromSmiles(NICOTINE)
rdDepictor.Compute2DCoords(molecule)
places = dict(enumerate(molecule.GetConformer().GetPositions()[:, :2]))
graph, graphs = nx.from_numpy_array(Chem.GetAdjacencyMatrix(molecule)), molecule_graphs([molecule])
hops = find_hops(graphs, 3, "spd", 1)
rings = [hops.sources[starts[CENTRE] : starts[CENTRE + 1]].tolist() for starts in hops.starts]
blocks = find_blocks(graphs, 2, "all")

# Each panel's groups of nodes, and whether the edges inside a group stand out.
panels = {
    "Hops 1, 2 and 3": (rings, False),
    "Peripheral subgraph of hop 2": ([[], rings[1]], True),
    "Ego net of radius 2": ([[CENTRE, *rings[0], *rings[1]]], True),
    "Cut into two blocks": ([np.flatnonzero(blocks == b).tolist() for b in set(blocks)], True),
}
figure = Figure(figsize=(11, 2.3), layout="constrained")
for axes, (title, (groups, induced)) in zip(figure.subplots(1, 4), panels.items(), strict=True):
    style = {"pos": places, "ax": axes, "node_size": 130, "width": 2.5}
    nx.draw(graph, node_color=GREY, edge_color=GREY, **style)
    for nodes, colour in zip(groups, COLOURS, strict=False):
        edges = list(graph.subgraph(nodes).edges) * induced
        nx.draw(
            graph, nodelist=nodes, edgelist=edges, node_color=colour, edge_color=colour, **style
        )
    if "Cut" not in title:
        nx.draw(graph, nodelist=[CENTRE], edgelist=[], node_color=RED, **style)
    axes.set(title=title, aspect="equal")
    axes.margins(0.06, 0.12)
figure.savefig(Path(__file__).with_name("concepts.png"), dpi=90)
