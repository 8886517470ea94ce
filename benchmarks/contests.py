"""Each contest times hopcut and one baseline, and returns both times in seconds."""

import subprocess
import sys
from dataclasses import replace
from functools import partial

import networkx as nx
import numpy as np
import torch
from rdkit import Chem

from benchmarks import baselines
from benchmarks.timing import race
from hopcut._chem.features import molecule_graphs
from hopcut._graphs.graphs import Graphs
from hopcut._graphs.vocabulary import Vocabulary
from hopcut._nn.build import build_network
from hopcut._settings.network import NetworkSettings
from hopcut._settings.training import TrainingSettings
from hopcut._structure.encodings import find_encodings
from hopcut._structure.structured import StructuredGraphs
from hopcut._training.labels import Labels
from hopcut._training.loop import Trainer
from hopcut._training.loss import Loss
from hopcut._training.problem import Problem
from hopcut._training.targets import Target
from tests import definitions

HOPS, LAYERS, WIDTH, BATCH = 8, 8, 104, 64
SETTINGS = NetworkSettings.choose(
    model="kp-gin+", hops=HOPS, layers=LAYERS, width=WIDTH, max_peripheral_pairs=50
)


def _encoded(graphs: Graphs) -> tuple[Graphs, Vocabulary, Vocabulary]:
    nodes, edges = Vocabulary.of(graphs.nodes), Vocabulary.of(graphs.edges)
    encoded = replace(graphs, nodes=nodes.encode(graphs.nodes), edges=edges.encode(graphs.edges))
    return encoded, nodes, edges


def our_trainer(
    graphs: Graphs,
    labels: torch.Tensor,
    epochs: int,
    network: NetworkSettings,
    device: torch.device | str = "cpu",
    **training: object,
) -> Trainer:
    """The product's own loop, with its default optimiser and all its atom and bond features."""
    encoded, nodes, edges = _encoded(graphs)
    loss, everything = Loss([Target(name="y", task="regression")], "mse"), np.arange(len(graphs))
    problem = Problem(
        StructuredGraphs.of(encoded, network),
        Labels.plain(labels.numpy()),
        loss,
        everything,
        everything[:0],
    )
    settings = TrainingSettings(epochs=epochs, batch_size=BATCH, **training)
    return Trainer(build_network(network, nodes, edges, 1).to(device), problem, settings)


def masked_epoch(smiles: list[str], rounds: int) -> dict[str, float]:
    graphs = molecule_graphs(map(Chem.MolFromSmiles, smiles))
    labels = torch.randn(len(graphs), 1)
    layers = [baselines.MaskedKHop(WIDTH, min(number + 1, HOPS)) for number in range(LAYERS)]
    data = baselines.as_data(graphs, labels, HOPS)
    theirs = baselines.Run(baselines.Stack(layers, WIDTH), data, BATCH)
    ours = our_trainer(graphs, labels, rounds + 1, SETTINGS).epochs()
    return race({"hopcut": partial(next, ours), "baseline": theirs.epoch}, rounds)


def structure(smiles: list[str], rounds: int) -> dict[str, float]:
    graphs, _, _ = _encoded(molecule_graphs(map(Chem.MolFromSmiles, smiles)))

    def parse() -> None:
        for text in smiles:
            Chem.MolFromSmiles(text)

    ours = partial(StructuredGraphs.of, graphs, SETTINGS, torch.get_num_threads())
    return race({"hopcut": ours, "baseline": parse}, rounds)


def encodings(smiles: list[str], rounds: int) -> dict[str, float]:
    molecules = list(map(Chem.MolFromSmiles, smiles))
    graphs = [nx.from_numpy_array(Chem.GetAdjacencyMatrix(molecule)) for molecule in molecules]
    s = NetworkSettings.choose(model="sagin")

    def transcription() -> None:
        for graph in graphs:
            definitions.return_probabilities(graph, s.global_steps)
            definitions.ego_encoding(graph, s.ego_radius, s.ego_steps)
            definitions.cut_encoding(graph, s.cut_blocks, s.cut_steps)

    ours = partial(find_encodings, molecule_graphs(molecules), s, torch.get_num_threads())
    return race({"hopcut": ours, "baseline": transcription}, rounds)


def start_up(rounds: int) -> dict[str, float]:
    def python(*arguments: str) -> partial[object]:
        return partial(
            subprocess.run, [sys.executable, *arguments], check=True, capture_output=True
        )

    rivals = {"hopcut": python("-m", "hopcut", "--help"), "baseline": python("-c", "import torch")}
    return race(rivals, rounds)
