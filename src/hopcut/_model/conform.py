"""Whether new graphs suit a trained model."""

import logging
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hopcut._chem.features import element_symbol
from hopcut._data.extra_inputs import extra_values
from hopcut._data.samples import Samples
from hopcut._data.sizes import without_oversized
from hopcut._errors import HopcutError
from hopcut._graphs.graphs import Attributes
from hopcut._graphs.vocabulary import Vocabulary
from hopcut._model.description import Description

log = logging.getLogger("hopcut")


def conform(samples: Samples, description: Description) -> Samples:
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
    _warn_of_extrapolation(samples, description)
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


def _warn_of_extrapolation(samples: Samples, model: Description) -> None:
    values = extra_values(samples.graphs, len(model.extra_inputs))
    for name, column, (low, high) in zip(
        model.extra_inputs, values.T, model.extra_ranges, strict=False
    ):
        slack = (high - low) / 4
        nodes = (column < low - slack) | (column > high + slack)
        _warn(samples, nodes, f"{name!r} is far outside the training range, {low:g} to {high:g}")


def _warn(samples: Samples, nodes: NDArray[np.bool_], cause: str) -> None:
    if len(graphs := np.unique(samples.graphs.graph_of_node[nodes])):
        more = f" and {len(graphs) - 1} more" if len(graphs) > 1 else ""
        place = samples.name_graph(graphs[0])
        log.warning("%s%s: %s, so do not trust the prediction", place, more, cause)


def _warn_of_new_types(samples: Samples, known: Vocabulary) -> None:
    types = samples.graphs.nodes.types[:, 0]
    is_new = ~np.isin(types, known.columns[0])
    if samples.smiles_column:
        found = {
            f"the element {element_symbol(n)}": types == n for n in set(types[is_new].tolist())
        }
    else:
        found = {"one of its node types": is_new} if is_new.any() else {}
    for what, nodes in sorted(found.items()):
        _warn(
            samples,
            nodes,
            f"no training {'molecule' if samples.smiles_column else 'graph'} has {what}",
        )
