"""An epoch on a GPU, with Triton's kernels and with plain torch."""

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

    print("| Model | Triton, s | Plain torch, s | Ratio |\n|---|---|---|---|")
    for name in ("hopcut", "kp-gin+", "sagin"):
        settings = NetworkSettings.choose(model=name)
        trainers = (
            contests.our_trainer(graphs, labels, rounds + 1, settings, hardware) for _ in "10"
        )
        rivals = {s: partial(epoch, t.epochs(), s) for s, t in zip("10", trainers, strict=True)}
        fused, plain = race(rivals, rounds).values()
        print(f"| `{name}` | {fused:.3g} | {plain:.3g} | {fused / plain:.3g} |", flush=True)


typer.run(main)
