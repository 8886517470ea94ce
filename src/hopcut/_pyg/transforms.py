"""``KHop`` and ``Substructures``.

PyG shifts an attribute by the number of nodes when batching if its name contains "index", and
otherwise joins it along its first axis. So plain ``Data`` is enough.
"""

import warnings
from typing import Any

import numpy as np
import torch

from hopcut._errors import HopcutError, unknown_name
from hopcut._graphs.arrays import Numbers
from hopcut._graphs.graphs import Attributes, Graphs
from hopcut._io.directions import ONE_IS_KEPT, copies_differ
from hopcut._io.graph_objects import pyg_record, pyg_sizes
from hopcut._pyg.stamps import HOPS, SUBSTRUCTURES, Stamp
from hopcut._settings.choices import choose_settings
from hopcut._structure.encodings import find_encodings
from hopcut._structure.hops import find_hops
from hopcut._structure.limits import find_excesses
from hopcut._structure.peripheral import find_peripheral
from hopcut._structure.structured import peripheral_shape

try:
    from torch_geometric.transforms import BaseTransform
except ModuleNotFoundError as error:
    raise ImportError("hopcut.transforms needs PyG: pip install 'hopcut[pyg]'") from error

LARGEST_CAP = 10_000


class _Transform(BaseTransform):  # type: ignore[misc]
    def __init__(
        self, stamp: Stamp, limit: str, chosen: dict[str, Any], fixed: dict[str, Any]
    ) -> None:
        known = [*stamp.shapes, *stamp.others, limit]
        for name in chosen.keys() - known:
            raise unknown_name(f"setting of {stamp.transform}", name, known)
        self._stamp, self._settings = stamp, choose_settings(fixed | chosen).network

    def forward(self, data: Any) -> Any:
        if not hasattr(data, "edge_index"):
            raise HopcutError(
                f"{self._stamp.transform} takes PyG's Data, not {type(data).__name__}"
            )
        record = pyg_record(data)
        if copies_differ(record.ends, record.edges):
            warnings.warn(ONE_IS_KEPT, stacklevel=1)
        sizes, types = pyg_sizes(data), record.edges.types[:, :1]
        if (types < 0).any():
            raise HopcutError("edge types in edge_attr must count from 0")
        graphs = Graphs.from_edges(sizes, record.ends, edges=Attributes.of(len(types), types))
        for excess in find_excesses(graphs, self._settings):
            raise HopcutError(f"this graph is too large: {excess.problem}; {excess.remedy}")
        device = "cpu" if data.edge_index is None else data.edge_index.device
        for name, array in self._features(graphs).items():
            data[name] = torch.from_numpy(np.ascontiguousarray(array)).to(device)
        data[self._stamp.attribute] = self._stamp.text(self._settings)
        return data

    def _features(self, graphs: Graphs) -> dict[str, Numbers]:
        raise NotImplementedError

    def __repr__(self) -> str:
        # PyG compares this text to see if a data set was processed with another transform.
        return f"{self._stamp.transform}({self._stamp.text(self._settings).replace(' ', ', ')})"


class KHop(_Transform):
    """Adds KP-GNN's K-hop pairs with their path counts, and the peripheral subgraphs.

    ``settings`` may be ``peripheral_slots``, ``peripheral_radius`` and ``max_pairs``.
    """

    def __init__(self, hops: int = 4, *, kernel: str = "spd", **settings: Any) -> None:
        caps = dict.fromkeys(["max_peripheral_edges", "max_peripheral_pairs"], LARGEST_CAP)
        chosen = {"hops": hops, "kernel": kernel, **settings}
        super().__init__(HOPS, "max_pairs", chosen, {"model": "kp-gin", **caps})

    def _features(self, graphs: Graphs) -> dict[str, Numbers]:
        hops = find_hops(graphs, self._settings.hops, self._settings.kernel, LARGEST_CAP)
        peripheral = find_peripheral(graphs, hops, peripheral_shape(self._settings))
        lengths = np.diff(hops.starts)
        targets = np.repeat(np.indices(lengths.shape)[1], lengths.ravel())
        return {
            "hop_index": np.stack([hops.sources, targets]),
            "hop_attr": np.stack([hops.hop_of_entry + 1, hops.paths], axis=1),
            "peripheral": peripheral.rows[peripheral.index.T],
        }


class Substructures(_Transform):
    """Adds SAGNN's global, ego and cut encodings, and rings.

    ``settings`` are those of the encodings in docs/settings.md, and ``max_work``.
    """

    def __init__(self, **settings: Any) -> None:
        super().__init__(SUBSTRUCTURES, "max_work", settings, {"model": "hopcut", "hops": 1})

    def _features(self, graphs: Graphs) -> dict[str, Numbers]:
        found = find_encodings(graphs, self._settings)
        return {f"{name}_encoding": array for name, array in found.nodes.items()} | {
            "substructure_degree": np.diff(graphs.edge_starts),
            "cut_block": found.block,
            "ring_index": found.shared_rings[:, [1, 0]].T.astype(np.int64),
            "ring_length": found.shared_rings[:, 2],
        }
