"""Numeric columns, such as temperature or pH, that a model reads beside the structure."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hopcut._data.labels import read_numbers
from hopcut._data.samples import Samples
from hopcut._errors import HopcutError
from hopcut._graphs.graphs import Attributes

LARGEST = 1e30
"""Networks work in float32."""


def with_extra_inputs(samples: Samples, columns: Sequence[str]) -> Samples:
    """Each node gets its row's numbers as further values. A row that lacks one becomes an error."""
    if not columns:
        return samples
    for column in columns:
        if not samples.table.matches(column):
            raise HopcutError(f"{samples.table.source} lacks the model's extra input {column!r}")
    numbers = np.column_stack([read_numbers(samples, column) for column in columns])
    graphs, usable, owners = samples.graphs, abs(numbers) <= LARGEST, samples.graph_of_sample
    per_node = np.where(usable, numbers, 0)
    if not samples.node_level:
        per_node = per_node[graphs.graph_of_node]
    values = np.hstack([graphs.nodes.values, per_node])
    return replace(
        samples,
        graphs=replace(graphs, nodes=Attributes.of(len(values), graphs.nodes.types, values)),
        profiles=samples.profiles and replace(samples.profiles, conditions=numbers),
    ).without(
        {
            int(owners[sample]): f"the extra input {columns[column]!r} is "
            + ("missing" if np.isnan(numbers[sample, column]) else "too large")
            for sample, column in np.argwhere(~usable)
        }
    )
