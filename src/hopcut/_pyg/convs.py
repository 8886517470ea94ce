"""Single layers that take PyG batches."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

from torch import Tensor, nn

from hopcut._errors import HopcutError, unknown_name
from hopcut._graphs.vocabulary import Vocabulary
from hopcut._nn.hopcut_inputs import PairInput, PeripheralInput
from hopcut._nn.hopcut_network import FilterLayer
from hopcut._nn.kp_layers import build_layer
from hopcut._nn.kp_network import peripheral_encoder
from hopcut._pyg.adapter import Adapter, vocabulary
from hopcut._settings.network import SWITCHES

_SHARED = [
    "kernel",
    *(name for on in ("path_encoding", "peripheral_encoding") for name in (on, *SWITCHES[on])),
]


class _Conv(nn.Module):
    _fixed: ClassVar[dict[str, Any]]
    _own_settings: ClassVar[tuple[str, ...]] = ("combine",)

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        hops: int = 4,
        *,
        edge_channels: int = 0,
        edge_types: Sequence[int] = (),
        **settings: Any,
    ) -> None:
        """Edge features are declared as for ``build_model``. Other widths meet through a Linear."""
        super().__init__()
        known = [*_SHARED, *self._own_settings]
        for name in settings.keys() - known:
            raise unknown_name(f"setting of {type(self).__name__}", name, known)
        chosen = self._fixed | settings | {"hops": hops, "width": out_channels}
        edges = vocabulary(edge_channels, edge_types, "edge")
        self._adapter = Adapter.choose(chosen, Vocabulary(), edges, node_level=True)
        if in_channels < 1:
            raise HopcutError(f"in_channels must be at least 1, not {in_channels}")
        self.in_channels, self.out_channels, self.hops = in_channels, out_channels, hops
        same = in_channels == out_channels
        self._enter = nn.Identity() if same else nn.Linear(in_channels, out_channels)
        self._build()

    def reset_parameters(self) -> None:
        """Draw the weights anew, in place."""
        if isinstance(self._enter, nn.Linear):
            self._enter.reset_parameters()
        fresh = copy.deepcopy(self)
        fresh._build()
        self.load_state_dict(fresh.state_dict())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.in_channels}, {self.out_channels}, hops={self.hops})"

    def _build(self) -> None:
        s, edges = self._adapter.settings, self._adapter.edges
        self._layer = build_layer(s.architecture.first, s.hops, s, edges)
        self._peripheral = peripheral_encoder(s, edges) if s.peripheral_encoding else None

    def forward(self, x: Tensor, data: Any) -> Tensor:
        """From ``[nodes, in_channels]`` and the nodes' graphs to ``[nodes, out_channels]``."""
        return self._on_states([self._entered(x, data)], data)

    def _entered(self, x: Tensor, data: Any) -> Tensor:
        if isinstance(data, Tensor):
            raise HopcutError("the second argument is the whole Data or Batch, not its edge_index")
        if list(x.shape) != (shape := [data.num_nodes, self.in_channels]):
            raise HopcutError(f"x is {list(x.shape)}, but the nodes and in_channels are {shape}")
        out: Tensor = self._enter(x)
        return out

    def _on_states(self, states: list[Tensor], data: Any) -> Tensor:
        batch = self._adapter.batch(data, states[0].device)
        peripheral = None if self._peripheral is None else self._peripheral(batch.peripheral_rows)
        out: Tensor = self._layer(states, batch, peripheral)
        return out


class KPGINConv(_Conv):
    """h'(v) = Linear(combine_k MLP_k(x_k(v) + Σ_{u ∈ Q_k(v)} (x_k(u) + e) + P_k(v)))

    x_k is the k-th of ``hops`` slices of x, e encodes the edge or the number of paths, and P_k the
    peripheral subgraph. Called as ``conv(x, data)`` on graphs that ``KHop`` has seen.
    """

    _fixed: ClassVar = {"model": "kp-gin"}


class KPGCNConv(_Conv):
    """As ``KPGINConv``, with δ(v) = |Q_k(v)| + 1 and at hop k

    ReLU(Σ_{u ∈ Q_k(v) ∪ {v}} (Linear(x)_k(u) + e) / √(δ(u) δ(v))) + P_k(v)
    """

    _fixed: ClassVar = {"model": "kp-gcn"}


class KPSAGEConv(_Conv):
    """As ``KPGINConv``, with at hop k

    unit(ReLU(Linear_k[x_k(v), Σ_{u ∈ Q_k(v)} (x_k(u) + e) + P_k(v)]))
    """

    _fixed: ClassVar = {"model": "kp-sage"}


class KPGINPlusConv(_Conv):
    """h'(v) = MLP(combine_k (GELU(Σ_{u ∈ Q_k(v)} (states[-k](u) + e)) + P_k(v)))

    Called as ``conv(states, data)``, with the states of at least ``hops`` layers, the oldest first.
    Give the l-th layer of a network ``hops=min(l, K)``.
    """

    _fixed: ClassVar = {"model": "kp-gin+"}
    _own_settings = ("combine", "self_term")

    def forward(self, x: Tensor | Sequence[Tensor], data: Any) -> Tensor:
        states, hops = [x] if isinstance(x, Tensor) else x, self._adapter.settings.hops
        if len(states) < hops:
            raise HopcutError(f"{hops} hops read the states of {hops} layers, not {len(states)}")
        return self._on_states([self._entered(state, data) for state in states[-hops:]], data)


class HopcutConv(_Conv):
    """One residual layer of the ``hopcut`` network, around

        z(v) = Linear(LayerNorm(x(v) + peripheral subgraphs of v))
        m(v) = z(v) + Σ_k Σ_{u ∈ Q_k(v)} Linear(r) ⊙ z(u) / k

    r encodes the pair's hop, edge or number of paths, shared ring and cut block. Called as
    ``conv(x, data)`` on graphs that ``KHop`` and ``Substructures`` have seen. Their node encodings
    are yours to put into x.
    """

    _fixed: ClassVar = {"model": "hopcut", "global_encoding": False, "ego_encoding": False}
    _own_settings = ("cut_encoding", "ring_encoding", "dropout")

    def _build(self) -> None:
        s, edges = self._adapter.settings, self._adapter.edges
        self._adapter = replace(self._adapter, unread=("cut_steps",))
        self._layer, self._pairs = FilterLayer(s.width, s.dropout), PairInput(s, edges)
        self._input = PeripheralInput(s, edges) if s.peripheral_encoding else None

    def _on_states(self, states: list[Tensor], data: Any) -> Tensor:
        batch = self._adapter.batch(data, states[0].device)
        h = states[0] if self._input is None else states[0] + self._input(batch)
        out: Tensor = self._layer(h, self._pairs(batch), batch)
        return out
