"""Message passing layers of KP-GNN (Feng et al. 2022).

Every layer maps the states so far, h^0 ... h^(l-1), each ``[nodes, width]``, to one new state.
Q_k(v) are the k-th hop neighbours of v, e is a pair's row of the layer's code table, and P_k(v) is
the row ``batch.peripheral_index[k, v]`` of ``peripheral``, or 0 where that is ``None``.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from hopcut._graphs.vocabulary import Vocabulary
from hopcut._nn.batch import Batch
from hopcut._nn.combine import FixedCombine, build_combine
from hopcut._nn.dense import Linear, PerHopLinear, normalised_mlp
from hopcut._nn.encoders import CodeTable
from hopcut._ops.aggregate import hop_sums, mixed_hop_sums
from hopcut._settings.architectures import LayerKind
from hopcut._settings.network import NetworkSettings


def _plus_peripheral(per_hop: Tensor, batch: Batch, peripheral: Tensor | None) -> Tensor:
    if peripheral is None:
        return per_hop
    index = batch.peripheral_index[: len(per_hop)]
    return per_hop + peripheral.index_select(0, index.flatten()).view_as(per_hop)


class GINLayer(nn.Module):
    """h'(v) = MLP(h(v) + Σ_{u ∈ Q_1(v)} (h(u) + e))"""

    def __init__(self, settings: NetworkSettings, edges: Vocabulary) -> None:
        super().__init__()
        self.codes = CodeTable(edges, settings.path_codes, 1, settings.width)
        self.mlp = normalised_mlp(settings.width)

    def forward(self, states: Sequence[Tensor], batch: Batch, peripheral: Tensor | None) -> Tensor:
        h = states[-1]
        out: Tensor = self.mlp(h + hop_sums(h[None], self.codes(batch), batch.pairs).squeeze(0))
        return out


class GINPlusLayer(nn.Module):
    """KP-GIN+, in which hop k reads the state of k layers ago:

        o_k(v) = GELU(Σ_{u ∈ Q_k(v)} (h^(l-k)(u) + e)) + P_k(v),    k = 1 ... min(l, hops)
        h^l(v) = MLP(combine(o(v)))

    With ``self_term`` the MLP's input also has GINE+'s (1 + ε) ⊙ h^(l-1)(v), ε learned from 0.
    """

    def __init__(self, settings: NetworkSettings, edges: Vocabulary, hops: int) -> None:
        super().__init__()
        self.hops = hops
        self.codes = CodeTable(edges, settings.path_codes, hops, settings.width)
        self.combine = build_combine(settings.combine, hops, settings.width)
        self.epsilon = nn.Parameter(torch.zeros(settings.width)) if settings.self_term else None
        self.mlp = normalised_mlp(settings.width)

    def forward(self, states: Sequence[Tensor], batch: Batch, peripheral: Tensor | None) -> Tensor:
        by_hop, table = list(reversed(states[-self.hops :])), self.codes(batch)
        if isinstance(self.combine, FixedCombine):
            extra = table.new_zeros(1, table.shape[1]) if peripheral is None else peripheral
            combined = mixed_hop_sums(
                by_hop, table, batch.pairs, self.combine.weights(), extra, batch.peripheral_index
            )
        else:
            per_hop = functional.gelu(hop_sums(torch.stack(by_hop), table, batch.pairs))
            combined = self.combine(_plus_peripheral(per_hop, batch, peripheral))
        if self.epsilon is not None:
            combined = torch.addcmul(combined, 1 + self.epsilon, states[-1])
        out: Tensor = self.mlp(combined)
        return out


class SlicedLayer(nn.Module):
    """A layer whose hop k sees only x_k, the k-th slice of the state, d = width / hops wide:

        h'(v) = Linear(combine(o(v))),    or o_1(v) itself when there is one hop

    Subclasses compute o, ``[hops, nodes, d]``, from x of that shape.
    """

    def __init__(self, settings: NetworkSettings, edges: Vocabulary) -> None:
        super().__init__()
        self.hops, self.slice_width = settings.hops, settings.width // settings.hops
        self.before: nn.Module = nn.Identity()
        self.codes = CodeTable(edges, settings.path_codes, self.hops, self.slice_width)
        self.combine = build_combine(settings.combine, self.hops, self.slice_width)
        self.after = Linear(self.slice_width, settings.width) if self.hops > 1 else nn.Identity()

    def per_hop(self, x: Tensor, batch: Batch, peripheral: Tensor | None) -> Tensor:
        raise NotImplementedError

    def forward(self, states: Sequence[Tensor], batch: Batch, peripheral: Tensor | None) -> Tensor:
        x = self.before(states[-1]).unflatten(1, (self.hops, self.slice_width)).transpose(0, 1)
        out: Tensor = self.after(self.combine(self.per_hop(x.contiguous(), batch, peripheral)))
        return out


class SlicedGINLayer(SlicedLayer):
    """KP-GIN: o_k(v) = MLP_k(x_k(v) + Σ_{u ∈ Q_k(v)} (x_k(u) + e) + P_k(v))"""

    def __init__(self, settings: NetworkSettings, edges: Vocabulary) -> None:
        super().__init__(settings, edges)
        sizes = self.hops, self.slice_width, self.slice_width
        self.mlp = nn.Sequential(PerHopLinear(*sizes), nn.ReLU(), PerHopLinear(*sizes), nn.ReLU())

    def per_hop(self, x: Tensor, batch: Batch, peripheral: Tensor | None) -> Tensor:
        sums = hop_sums(x, self.codes(batch), batch.pairs)
        out: Tensor = self.mlp(x + _plus_peripheral(sums, batch, peripheral))
        return out


class SlicedSAGELayer(SlicedLayer):
    """KP-GraphSAGE: o_k(v) = unit(ReLU(Linear_k[x_k(v), Σ_{u ∈ Q_k(v)} (x_k(u) + e) + P_k(v)]))"""

    def __init__(self, settings: NetworkSettings, edges: Vocabulary) -> None:
        super().__init__(settings, edges)
        self.linear = PerHopLinear(self.hops, 2 * self.slice_width, self.slice_width)

    def per_hop(self, x: Tensor, batch: Batch, peripheral: Tensor | None) -> Tensor:
        sums = _plus_peripheral(hop_sums(x, self.codes(batch), batch.pairs), batch, peripheral)
        return functional.normalize(self.linear(torch.cat([x, sums], dim=2)).relu(), dim=2)


class SlicedGCNLayer(SlicedLayer):
    """KP-GCN, whose state passes a Linear before it is sliced. With δ(v) = |Q_k(v)| + 1:

    o_k(v) = ReLU(Σ_{u ∈ Q_k(v) ∪ {v}} (x_k(u) + e) / √(δ(u) δ(v))) + P_k(v)

    The self-loop has one e at hop 1 and another at all later hops.
    """

    def __init__(self, settings: NetworkSettings, edges: Vocabulary) -> None:
        super().__init__(settings, edges)
        self.before = Linear(settings.width, settings.width)
        self.loops = nn.Embedding(min(self.hops, 2), self.slice_width)

    def per_hop(self, x: Tensor, batch: Batch, peripheral: Tensor | None) -> Tensor:
        degree = (batch.pairs.starts.diff(dim=1) + 1).to(x.dtype)
        loops = self.loops(torch.arange(self.hops, device=x.device).clamp(max=1))
        own = (x + loops[:, None]) / degree[..., None]
        sums = hop_sums(x, self.codes(batch), batch.pairs, scale=degree.rsqrt())
        return _plus_peripheral((own + sums).relu(), batch, peripheral)


def build_layer(
    kind: LayerKind, number: int, settings: NetworkSettings, edges: Vocabulary
) -> nn.Module:
    """The ``number``-th layer of a network, counted from 1."""
    if kind == "gin+":
        return GINPlusLayer(settings, edges, min(number, settings.hops))
    kinds = {
        "gin": GINLayer,
        "sliced-gin": SlicedGINLayer,
        "sliced-sage": SlicedSAGELayer,
        "sliced-gcn": SlicedGCNLayer,
    }
    layer: nn.Module = kinds[kind](settings, edges)
    return layer
