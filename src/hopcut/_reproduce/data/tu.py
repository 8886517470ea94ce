"""The TU sets, in ten folds."""

from dataclasses import replace

import numpy as np

from hopcut._graphs.graphs import Attributes, Graphs
from hopcut._reproduce.data.dataset import FOLDS, Dataset
from hopcut._reproduce.data.public import pyg_dataset, pyg_graphs
from hopcut._reproduce.data.sources import Sources, numbers

NAMES = {
    "MUTAG": ("MUTAG", "MUTAG"),
    "PTC": ("PTC_MR", "PTC"),
    "PROTEINS": ("PROTEINS", "PROTEINS"),
    "NCI1": ("NCI1", "NCI1"),
    "IMDB-B": ("IMDB-BINARY", "IMDBBINARY"),
    "D&D": ("DD", "DD"),
}
"""Each set's name in the TU collection, and among the files of the GIN paper"""


def tu(sources: Sources, name: str, gin_files: bool) -> Dataset:
    """Without a folder there is only the TU collection's version, in stratified folds."""
    in_tu, in_gin = NAMES[name]
    if not sources.folder:
        items = list(pyg_dataset("TUDataset", sources.downloads, name=in_tu))
        classes = [int(item.y) for item in items]
        return Dataset.of_classes(_typed(pyg_graphs(items)), classes).in_folds()
    found, tests = sources.graphs(f"tu_gin/{in_gin}" if gin_files else f"tu/{in_tu}"), None
    if gin_files and name != "D&D":
        files = (f"tu_gin/{in_gin}/10fold_idx/test_idx-{at + 1}.txt" for at in range(FOLDS))
        tests = [sources.positions(file, len(found.graphs)) for file in files]
    labels = numbers(found.per_graph, ["y"], found.source)
    return Dataset.of_classes(_typed(found.graphs), labels).in_folds(tests)


def _typed(graphs: Graphs) -> Graphs:
    """Nodes keep their labels alone. Where those are all alike, the degrees take their place."""
    types = graphs.nodes.types
    if len(np.unique(types)) < 2:
        types = np.diff(graphs.edge_starts)[:, None]
    return replace(graphs, nodes=Attributes.of(len(types), types))
