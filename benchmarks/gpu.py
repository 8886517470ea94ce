"""An epoch on a GPU, in plain torch, with Triton's kernels, and with those in mixed precision."""

import os
from functools import partial

import torch
import typer
from rdkit import Chem

from benchmarks import contests
from benchmarks.timing import race
from hopcut._chem.features import molecule_graphs
from hopcut._settings.network import NetworkSettings
from hopcut._training.hardware import find_device
from hopcut._workflow.demo import demo_table


def main(rounds: int = 5, device: str = "cuda") -> None:
    graphs = molecule_graphs(map(Chem.MolFromSmiles, demo_table()["smiles"]))
    labels, hardware = torch.randn(len(graphs), 1), find_device(device)

    def epoch(epochs: object, switch: str) -> None:
        os.environ["HOPCUT_TRITON"] = switch
        next(epochs)  # It reads each step's loss, and so waits for the device.

    ways = {"Plain torch": ("0", False), "Triton": ("1", False), "Mixed precision": ("1", True)}
    print("| Model | {}, s | {}, s | {}, s |\n|---|---|---|---|".format(*ways))
    for name in ("hopcut", "kp-gin+", "sagin"):
        settings, rivals = NetworkSettings.choose(model=name), {}
        for way, (switch, mixed) in ways.items():
            trainer = contests.our_trainer(
                graphs, labels, rounds + 1, settings, hardware, mixed_precision=mixed
            )
            rivals[way] = partial(epoch, trainer.epochs(), switch)
        seconds = race(rivals, rounds).values()
        print("| `{}` | {:.3g} | {:.3g} | {:.3g} |".format(name, *seconds), flush=True)


typer.run(main)
