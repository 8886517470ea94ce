"""Whether new graphs suit a trained model."""

import logging
from dataclasses import replace

import numpy as np

from hopcut._chem.features import element_symbol
from hopcut._data.samples import Samples
from hopcut._data.sizes import without_oversized
from hopcut._errors import HopcutError
from hopcut._graphs.graphs import Attributes
from hopcut._graphs.vocabulary import Vocabulary
from hopcut._model.description import Description

log = logging.getLogger("hopcut")


def fit_to_model(samples: Samples, description: Description) -> Samples:
    """The samples that a trained model can predict, with a warning for doubtful ones."""
    graphs = samples.graphs
    graphs = replace(
        graphs,
        nodes=_conforming(graphs.nodes, description.nodes, "node", samples),
        edges=_conforming(graphs.edges, description.edges, "edge", samples),
    )
    samples = without_oversized(replace(samples, graphs=graphs), description.network)
    if description.nodes.columns:
        _warn_of_new_types(samples, description.nodes)
    return samples


def _conforming(found: Attributes, known: Vocabulary, what: str, samples: Samples) -> Attributes:
    blank = Attributes.of(0, np.empty((0, len(known.columns))), np.empty((0, known.continuous)))
    if not len(found.types):
        return blank
    if found.columns != blank.columns:
        raise HopcutError(
            f"each {what} in {samples.table.source} has {found.describe()}, "
            f"but the model was trained with {blank.describe()}"
        )
    return found


def _warn_of_new_types(samples: Samples, known: Vocabulary) -> None:
    types, graph_of_node = samples.graphs.nodes.types[:, 0], samples.graphs.graph_of_node
    is_new = ~np.isin(types, known.columns[0])
    if samples.smiles_column:
        found = {
            f"the element {element_symbol(n)}": types == n for n in set(types[is_new].tolist())
        }
    else:
        found = {"one of its node types": is_new} if is_new.any() else {}
    for what, nodes in sorted(found.items()):
        graphs = np.unique(graph_of_node[nodes])
        log.warning(
            "%s%s: no training %s has %s, so do not trust the prediction",
            samples.name_graph(graphs[0]),
            f" and {len(graphs) - 1} more" if len(graphs) > 1 else "",
            "molecule" if samples.smiles_column else "graph",
            what,
        )
