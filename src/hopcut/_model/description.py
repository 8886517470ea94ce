"""Everything about a model but its weights: the content of ``model.json``."""

from dataclasses import replace
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from hopcut._errors import listing
from hopcut._graphs.graphs import Graphs
from hopcut._graphs.vocabulary import Vocabulary
from hopcut._nn.build import build_network
from hopcut._nn.network import Network
from hopcut._settings.molecules import MoleculeSettings
from hopcut._settings.network import NetworkSettings
from hopcut._settings.training import TrainingSettings
from hopcut._structure.structured import StructuredGraphs
from hopcut._training.calibration import Calibration
from hopcut._training.targets import Target, output_starts


class Description(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    network: NetworkSettings
    training: TrainingSettings
    molecules: MoleculeSettings = MoleculeSettings()
    targets: tuple[Target, ...] = Field(min_length=1)
    calibrations: tuple[Calibration, ...] = ()
    """One for each target, once the model is trained"""
    extra_inputs: tuple[str, ...] = ()
    extra_ranges: tuple[tuple[float, float], ...] = ()
    """Their lowest and highest values in training"""
    nodes: Vocabulary
    edges: Vocabulary
    node_level: bool
    smiles_column: str | None
    """``None`` for a model of graphs"""
    rdkit_version: str
    split: str
    folds: int = 0
    init: str | None = None
    """The SHA-256 of the weights that training started from"""
    data_digest: str
    """Of the graphs, labels, parts and test file, so that ``--resume`` notices other data"""

    def new_network(self) -> Network:
        outputs = output_starts(self.targets)[-1]
        return build_network(self.network, self.nodes, self.edges, outputs, self.node_level)

    def structure(self, graphs: Graphs, threads: int) -> StructuredGraphs:
        nodes, edges = self.nodes.encode(graphs.nodes), self.edges.encode(graphs.edges)
        return StructuredGraphs.of(replace(graphs, nodes=nodes, edges=edges), self.network, threads)

    def differences(self, earlier: "Description") -> list[str]:
        """What makes this another run than ``earlier``, in a user's words."""
        now, then = self._choices(), earlier._choices()
        changed = [f"{name} was {then[name]}" for name in now if now[name] != then[name]]
        same_data = (self.data_digest, self.targets) == (earlier.data_digest, earlier.targets)
        return changed or ([] if same_data else ["the data or its targets were different"])

    def _choices(self) -> dict[str, Any]:
        settings = self.network, self.training, self.molecules
        return {name: value for group in settings for name, value in group} | {
            "split": self.split,
            "extra_inputs": listing(self.extra_inputs) or "not given",
            "folds": self.folds or "not given",
            "init": f"the model with the weights {self.init[:12]}" if self.init else "not given",
        }
