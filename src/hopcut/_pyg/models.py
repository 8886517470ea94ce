"""Whole networks that take PyG batches."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from hopcut._errors import HopcutError
from hopcut._graphs.vocabulary import Vocabulary
from hopcut._nn.batch import Batch
from hopcut._nn.build import build_network
from hopcut._nn.network import Network
from hopcut._nn.sagnn_network import SAGNNetwork
from hopcut._pyg.adapter import Adapter, vocabulary
from hopcut._settings.choices import merge_choices


class _OnData(nn.Module):
    def __init__(self, adapter: Adapter, network: Network, anew: Callable[[], Network]) -> None:
        super().__init__()
        self._adapter, self._network, self._anew = adapter, network, anew

    def reset_parameters(self) -> None:
        """Draw the weights anew, in place."""
        self._network.load_state_dict(self._anew().state_dict(), strict=False)
        for layer in self._network.modules():
            if isinstance(layer, _StockLayer):
                layer.conv.reset_parameters()  # type: ignore[operator]

    def forward(self, data: Any) -> Tensor:
        out: Tensor = self._network(self._adapter.batch(data, self._network.device))
        return out


def _adapter(
    name: str,
    settings: dict[str, Any],
    nodes: Vocabulary,
    edges: Vocabulary,
    out_channels: int,
    node_level: bool,
) -> Adapter:
    if out_channels < 1:
        raise HopcutError(f"out_channels must be at least 1, not {out_channels}")
    chosen = merge_choices([("model", name), *settings.items()])
    return Adapter.choose(chosen, nodes, edges, node_level)


def build_model(
    name: str,
    in_channels: int = 0,
    out_channels: int = 1,
    *,
    edge_channels: int = 0,
    node_types: Sequence[int] = (),
    edge_types: Sequence[int] = (),
    node_level: bool = False,
    **settings: Any,
) -> nn.Module:
    """A named network, from a ``Data`` or ``Batch`` to ``[graphs or nodes, out_channels]``.

    ``in_channels`` and ``edge_channels`` are the widths of ``x`` and ``edge_attr``. If those hold
    categories instead, ``node_types`` and ``edge_types`` give each column's number of types. With
    neither, the attribute is not read. ``settings`` are those of docs/settings.md.
    """
    nodes = vocabulary(in_channels, node_types, "node")
    edges = vocabulary(edge_channels, edge_types, "edge")
    adapter = _adapter(name, settings, nodes, edges, out_channels, node_level)
    anew = partial(build_network, adapter.settings, nodes, edges, out_channels, node_level)
    return _OnData(adapter, anew(), anew)


class SAGNN(_OnData):
    """SAGNN's two channels around any PyG convolution; otherwise as ``build_model("sagin")``.

    ``conv(width)`` must return a new layer from ``[nodes, width]`` to the same. With edge features
    the layer also gets ``edge_attr``, embedded as ``[edges, width]``.
    """

    def __init__(
        self,
        conv: Callable[[int], nn.Module],
        in_channels: int = 0,
        out_channels: int = 1,
        *,
        edge_channels: int = 0,
        node_types: Sequence[int] = (),
        edge_types: Sequence[int] = (),
        node_level: bool = False,
        **settings: Any,
    ) -> None:
        if isinstance(conv, nn.Module):
            raise HopcutError("conv must make a layer, as in lambda width: GCNConv(width, width)")
        nodes = vocabulary(in_channels, node_types, "node")
        edges = vocabulary(edge_channels, edge_types, "edge")
        adapter = _adapter("sagin", settings, nodes, edges, out_channels, node_level)

        def layer(width: int) -> nn.Module:
            return _StockLayer(conv(width), bool(edge_channels or edge_types))

        around = partial(SAGNNetwork, adapter.settings, nodes, edges, out_channels, node_level)
        # The user's lambda is not kept, since it could not be pickled.
        super().__init__(adapter, around(layer), partial(around, nn.Identity))


class _StockLayer(nn.Module):
    def __init__(self, conv: nn.Module, with_edges: bool) -> None:
        super().__init__()
        name = type(conv).__name__
        if with_edges and "edge_attr" not in inspect.signature(conv.forward).parameters:
            raise HopcutError(f"{name} takes no edge_attr; leave out edge features")
        if with_edges and getattr(conv, "edge_dim", 0) is None:
            raise HopcutError(f"{name} would ignore the edge features; give it edge_dim=width")
        self.conv, self.with_edges = conv, with_edges

    def forward(self, h: Tensor, table: Tensor, batch: Batch) -> Tensor:
        pairs = batch.pairs
        edges = {"edge_attr": table.index_select(0, pairs.codes)} if self.with_edges else {}
        out: Tensor = self.conv(h, torch.stack([pairs.sources.long(), pairs.targets()]), **edges)
        return out
