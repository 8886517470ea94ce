"""A training epoch of each model, as a ratio to that of PyG's 1-hop GINE."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated
from unittest.mock import patch

import numpy as np
import torch
import typer
from rdkit import Chem

from benchmarks import baselines, contests
from benchmarks.contests import BATCH, LAYERS, WIDTH
from benchmarks.timing import race
from hopcut._chem.features import molecule_graphs
from hopcut._data.sources import open_data
from hopcut._graphs.graphs import Graphs
from hopcut._io.table import Table
from hopcut._settings import defaults
from hopcut._settings.network import NetworkSettings


def dense_alone(epochs: Iterator[object]) -> None:
    with patch("hopcut._nn.kp_layers.mixed_hop_sums", lambda states, *_: states[0]):
        next(epochs)


def read(data: Path, count: int | None) -> Graphs:
    opened = open_data(data, None)
    if isinstance(opened, Table):
        graphs = molecule_graphs(map(Chem.MolFromSmiles, opened.cells("smiles")))
    else:
        graphs = opened.graphs
    return graphs.take(graphs.select(np.random.default_rng(0).permutation(len(graphs))[:count]))


def main(
    data: Path,
    count: Annotated[int | None, typer.Option(help="A random sample of so many graphs.")] = None,
    cut: Annotated[bool, typer.Option(help="Large graphs must go without.")] = True,
    rounds: int = 3,
) -> None:
    graphs = read(data, count)
    labels, sized = torch.randn(len(graphs), 1), {"layers": LAYERS, "width": WIDTH}
    choose = partial(NetworkSettings.choose, cut_encoding=cut)
    models = {
        "`kp-gin+`": contests.SETTINGS,
        "`kp-gin+` with Adam": contests.SETTINGS,
        "Its dense layers alone": contests.SETTINGS,
        "`sagin`": choose(model="sagin", **sized),
        "`hopcut` of that size": choose(**sized),
        "`hopcut`, default for graphs": choose(),
        "`hopcut`, default for molecules": choose(**defaults.SIZES),
    }
    if not any(graphs.nodes.columns):
        # All nodes would be alike, and the gradients overflow.
        del models["Its dense layers alone"]
    stack = baselines.Stack([baselines.GINE(WIDTH) for _ in range(LAYERS)], WIDTH)
    rivals = {"GINE": baselines.Run(stack, baselines.as_data(graphs, labels, 1), BATCH).epoch}
    for name, settings in models.items():
        training = (
            {"optimizer": "adam", "weight_decay": 0} if "Adam" in name or "alone" in name else {}
        )
        epochs = contests.our_trainer(
            graphs, labels, 2 * (rounds + 1), settings, **training
        ).epochs()
        rivals[name] = partial(dense_alone if "alone" in name else next, epochs)
    by_threads = []
    for threads in (1, 2):
        torch.set_num_threads(threads)
        by_threads.append(race(rivals, rounds))
    print(f"{len(graphs):,} graphs\n\n| | One thread | Two threads |\n|---|---|---|")
    print("| GINE, s | {:.3g} | {:.3g} |".format(*(seconds["GINE"] for seconds in by_threads)))
    for name in models:
        ratios = (seconds[name] / seconds["GINE"] for seconds in by_threads)
        print("| {} | {:.2f} | {:.2f} |".format(name, *ratios))


typer.run(main)
