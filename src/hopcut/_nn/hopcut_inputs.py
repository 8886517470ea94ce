"""How the ``hopcut`` network reads structure: as a vector for each node and each kind of pair."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from hopcut._graphs.vocabulary import Vocabulary
from hopcut._nn.batch import Batch
from hopcut._nn.dense import GELU, BatchNorm, Linear
from hopcut._nn.encoders import CodeTable
from hopcut._settings.network import NetworkSettings
from hopcut._structure.encodings import MARKS, encoding_columns

ENCODING_GAIN = 0.1
"""Walk probabilities all but name a molecule, so at full strength a network memorises by them"""


class EncodingInput(nn.Module):
    """out = 0.1 MLP(BatchNorm[global, ego / |Ego|, log |Ego|, cut, log(1 + ring counts)])

    Shape: ``[nodes, width]``.
    """

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        columns, width = encoding_columns(settings), settings.width
        self.names, total = list(columns), sum(columns.values())
        self.norm = BatchNorm(total, affine=False)
        self.mlp = nn.Sequential(Linear(total, width), GELU(), Linear(width, width))

    def forward(self, batch: Batch) -> Tensor:
        assert self.norm.running_mean is not None
        parts = {
            name: batch.encodings[name].to(self.norm.running_mean.dtype) for name in self.names
        }
        if "ego" in parts:
            sums, size = parts["ego"][:, :-1], parts["ego"][:, -1:]
            parts["ego"] = torch.cat([sums / size, size.log()], dim=1)
        if "ring" in parts:
            parts["ring"] = parts["ring"].log1p()
        out: Tensor = self.mlp(self.norm(torch.cat(list(parts.values()), dim=1)))
        return ENCODING_GAIN * out


class PeripheralInput(nn.Module):
    """out(v) = Σ_k θ_k ⊙ P_k(v), ``[nodes, width]``, where over a peripheral subgraph's row

        P = GELU(Σ_slots log(1 + count) Emb(type) + Linear(log(1 + n_0), ..., log(1 + n_r)))

    Counts enter as numbers, so one that training never saw still means something.
    """

    def __init__(self, settings: NetworkSettings, edges: Vocabulary) -> None:
        super().__init__()
        self.slots, width = settings.peripheral_slots, settings.width
        self.types = nn.Embedding(edges.first_size + 1, width)
        self.configuration = nn.Linear(settings.peripheral_radius + 1, width)
        self.hops = nn.Parameter(torch.randn(settings.hops, 1, width) / settings.hops)

    def forward(self, batch: Batch) -> Tensor:
        rows, slots = batch.peripheral_rows, self.slots
        logs = rows[:, slots:].to(self.hops.dtype).log1p()
        edges = (self.types(rows[:, :slots]) * logs[:, :slots, None]).sum(1)
        table = functional.gelu(edges + self.configuration(logs[:, slots:]))
        out = table.new_zeros(())
        for index, weights in zip(batch.peripheral_index, self.hops, strict=True):
            out = torch.addcmul(out, table.index_select(0, index), weights)
        return out


class PairInput(nn.Module):
    """out = GELU(Emb(hop) + e + Emb(shared ring, same cut block)), ``[kinds of pair, width]``

    At hop 1, e encodes the edge's features; at later hops, the number of paths.
    """

    def __init__(self, settings: NetworkSettings, edges: Vocabulary) -> None:
        super().__init__()
        self.hops = nn.Embedding(settings.hops, settings.width)
        self.codes = CodeTable(edges, settings.path_codes, settings.hops, settings.width)
        self.marks = nn.Embedding(MARKS, settings.width)
        # Most path counts and marks are rare, and should say nothing until they are learned.
        for table in filter(None, [self.codes.paths, self.marks]):
            nn.init.normal_(table.weight, std=0.1)

    def forward(self, batch: Batch) -> Tensor:
        hop, code, mark = batch.pair_kinds.unbind(1)
        codes = self.codes(batch).index_select(0, code)
        return functional.gelu(self.hops(hop) + codes + self.marks(mark))
