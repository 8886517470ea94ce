"""NetworkX graphs and PyG data, recognised without importing either library."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Number
from typing import Any

import numpy as np

from hopcut._errors import HopcutError, located
from hopcut._graphs.arrays import Numbers
from hopcut._io.graph_set import GraphSet, Record

SOURCE = "the data"
_TYPE_NAMES, _VALUE_NAMES = ("type", "label"), ("values", "x")
_CELL = (str, Number, np.bool_)
_MASKS = {"train_mask": "train", "val_mask": "val", "test_mask": "test"}


def _is_a(item: Any, library: str, name: str) -> bool:
    return any(
        kind.__name__ == name and kind.__module__.startswith(library) for kind in type(item).__mro__
    )


def is_graph(item: Any) -> bool:
    return _is_a(item, "networkx", "Graph") or _is_a(item, "torch_geometric", "Data")


def graph_objects(items: Sequence[Any]) -> GraphSet:
    items = [one for item in items for one in getattr(item, "to_data_list", lambda i=item: [i])()]
    records = []
    for number, item in enumerate(items):
        with located(f"{SOURCE}, graph {number}"):
            if not is_graph(item):
                raise HopcutError(f"a {type(item).__name__} cannot stand among graphs")
            records.append(
                _networkx(item) if _is_a(item, "networkx", "Graph") else pyg_record(item)
            )
    if any(_is_a(item, "networkx", "Graph") for item in items):
        return GraphSet.of(records, SOURCE, None)
    return _with_pyg_columns(items, records)


def pyg_record(data: Any) -> Record:
    """Whole numbers in ``x`` and ``edge_attr`` are types, and floats are values."""
    parts: list[Numbers | None] = []
    for tensor in (data.x, data.edge_attr):
        array = None if tensor is None else _array(tensor)
        parts += [None, array] if array is None or array.dtype.kind == "f" else [array, None]
    return Record.of(data.num_nodes or 0, pyg_ends(data), *parts)


def pyg_ends(data: Any) -> Numbers:
    """``[edges, 2]``"""
    if data.edge_index is not None:
        return _array(data.edge_index).T
    if "adj_t" in data or "adj" in data:
        raise HopcutError("the edges must be in edge_index, not only in an adjacency matrix")
    return np.empty((0, 2), np.int64)


def pyg_sizes(data: Any) -> Numbers:
    """Each graph's nodes. ``batch`` cannot show a last graph without any, but ``ptr`` can."""
    if data.batch is None:
        return np.array([data.num_nodes or 0])
    return np.diff(_array(data.ptr)) if "ptr" in data else np.bincount(_array(data.batch))


def _array(value: Any) -> Numbers:
    return np.asarray(value.detach().cpu().to_dense() if hasattr(value, "detach") else value)


def _with_pyg_columns(items: Sequence[Any], records: list[Record]) -> GraphSet:
    """An attribute with a row for each node of every graph is a column of nodes."""
    counts, y_is_class = [len(record.nodes.types) for record in records], False
    names = set.intersection(*(set(item.keys()) for item in items)) | {"y"}
    for name in sorted(names - {"x", "edge_index", "edge_attr", "num_nodes"}):
        found = {g: item[name] for g, item in enumerate(items) if name in item}
        if not found or not all(map(_is_plain, found.values())):
            continue
        arrays = {graph: np.atleast_1d(_array(value)) for graph, value in found.items()}
        by_node = max(counts) > 1 and all(len(a) == counts[g] for g, a in arrays.items())
        widths = {a.size // (len(a) if by_node else 1) for a in arrays.values() if len(a)}
        if name == "y" and len(widths) > 1:
            raise HopcutError("y must have the same length in every graph, or a row for each node")
        if name in _MASKS and by_node and widths != {1}:
            raise HopcutError(f"{name} holds several splits; keep one, as in {name}[:, 0]")
        if name != "y" and widths != {1}:
            continue
        width = max(widths, default=1)
        labels = [f"{name}_{at}" if width > 1 else name for at in range(width)]
        for graph, array in arrays.items():
            cells = array.reshape(-1, width).T.tolist() if by_node else array.ravel().tolist()
            columns = records[graph].node_columns if by_node else records[graph].columns
            columns.update(zip(labels, cells, strict=True))
        if name == "y":
            values = np.unique(np.concatenate([array.ravel() for array in arrays.values()]))
            y_is_class = values.dtype.kind == "i" and values.tolist() == list(range(len(values)))
    found_set = replace(GraphSet.of(records, SOURCE, None), y_is_class=y_is_class)
    return _with_masks(found_set) if "train_mask" in found_set.per_node else found_set


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | Number | np.ndarray) or _is_a(value, "torch", "Tensor")


def _with_masks(found: GraphSet) -> GraphSet:
    """Nodes in no mask join the training part without their labels."""
    nodes = found.per_node.assign(split=None)
    for mask in _MASKS.keys() & set(nodes):
        nodes.loc[nodes.pop(mask).astype(bool), "split"] = _MASKS[mask]
    targets = [name for name in nodes if str(name).split("_")[0] == "y"]
    nodes.loc[nodes.split.isna(), targets] = None
    return replace(found, per_node=nodes.fillna({"split": "train"}), split_column="split")


def _networkx(graph: Any) -> Record:
    position = {node: at for at, node in enumerate(graph)}
    nodes, edges = [data for _, data in graph.nodes(data=True)], list(graph.edges(data=True))
    record = Record.of(
        len(nodes),
        [(position[u], position[v]) for u, v, _ in edges],
        *(
            _attribute(rows, names, what)
            for rows, what in ((nodes, "node"), ([data for _, _, data in edges], "edge"))
            for names in (_TYPE_NAMES, _VALUE_NAMES)
        ),
    )
    others = dict.fromkeys(
        name for data in nodes for name, value in data.items() if isinstance(value, _CELL)
    )
    return replace(
        record,
        columns={str(k): v for k, v in graph.graph.items() if isinstance(v, _CELL)},
        node_columns={
            str(name): [data.get(name) for data in nodes]
            for name in others
            if name not in _TYPE_NAMES + _VALUE_NAMES
        },
    )


def _attribute(rows: list[dict[str, Any]], names: tuple[str, ...], what: str) -> list[Any] | None:
    for name in names:
        found = [data[name] for data in rows if name in data]
        if 0 < len(found) < len(rows):
            raise HopcutError(f"only {len(found)} of its {len(rows)} {what}s have a {name!r}")
        if found:
            return found
    return None
