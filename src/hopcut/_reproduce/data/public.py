"""Data through PyG's and OGB's own loaders, which download what their folder lacks."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from gzip import BadGzipFile
from importlib import import_module
from pathlib import Path
from pickle import UnpicklingError
from typing import Any
from urllib.error import URLError

import numpy as np

from hopcut._errors import HopcutError
from hopcut._graphs.arrays import starts_of
from hopcut._graphs.graphs import Attributes, Graphs
from hopcut._reproduce.data.dataset import Dataset
from hopcut._training.splits import TEST, TRAIN, VAL


def pyg_dataset(kind: str, root: Path, **options: Any) -> Any:
    with _loading(kind):
        return getattr(import_module("torch_geometric.datasets"), kind)(str(root), **options)


def pyg_graphs(items: list[Any]) -> Graphs:
    """For data whose ``x`` and ``edge_attr`` are absent, types, or one type in one-hot form."""

    def types(tensor: Any) -> Any:
        if tensor is None:
            return None
        return (tensor.argmax(1) if tensor.is_floating_point() else tensor).numpy()

    return _joined(
        [(d.num_nodes, d.edge_index.numpy(), types(d.x), types(d.edge_attr)) for d in items]
    )


def ogb_dataset(name: str, root: Path) -> Dataset:
    # With this module at hand, importing ogb would ask PyPI for its newest version.
    sys.modules.setdefault("outdated", None)  # type: ignore[arg-type]
    with _loading(name):
        # ogb 1.3.6 cannot read its own processed file under torch's safe loading.
        (root / name.replace("-", "_") / "processed" / "data_processed").unlink(missing_ok=True)
        found = import_module("ogb.graphproppred").GraphPropPredDataset(name, str(root))
        split = found.get_idx_split()
    keys = "num_nodes", "edge_index", "node_feat", "edge_feat"
    graphs = _joined([tuple(graph[key] for key in keys) for graph in found.graphs])
    parts = np.full(len(graphs), TRAIN)
    parts[split["valid"]], parts[split["test"]] = VAL, TEST
    names = [f"task {number}" for number in range(found.labels.shape[1])]
    return Dataset.of_columns(graphs, found.labels, names, "binary", parts)


def _joined(graphs: list[tuple[Any, ...]]) -> Graphs:
    counts, ends, nodes, edges = zip(*graphs, strict=True)
    shifted = [pairs.T + first for pairs, first in zip(ends, starts_of(counts), strict=False)]

    def attributes(parts: tuple[Any, ...]) -> Attributes | None:
        if parts[0] is None:
            return None
        types = np.concatenate(parts)
        return Attributes.of(len(types), types.reshape(len(types), -1))

    return Graphs.from_edges(counts, np.concatenate(shifted), attributes(nodes), attributes(edges))


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        with redirect_stdout(sys.stderr):
            yield
    except ImportError:
        raise HopcutError(f"loading {name} needs: pip install 'hopcut[data]'") from None
    except (UnpicklingError, EOFError, BadGzipFile) as error:
        raise HopcutError(f"a file of {name} is damaged: {error}") from None
    except (URLError, ConnectionError) as error:
        raise HopcutError(f"{name} cannot be downloaded ({error}); try --data-dir") from None
