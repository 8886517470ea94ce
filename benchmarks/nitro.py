"""Whether ``explain`` finds the nitro groups, in a model that was trained to count them."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from rdkit import Chem

import hopcut
from hopcut._chem.smiles import is_molecule
from hopcut._data.sources import open_data

NITRO = Chem.MolFromSmarts("[N+](=O)[O-]")


def nitro_atoms(smiles: str) -> set[int]:
    matches = Chem.MolFromSmiles(smiles).GetSubstructMatches(NITRO)
    return {atom for match in matches for atom in match}


def main(data: str, seed: int = 0, part: str = "test", threads: int | None = None) -> None:
    smiles = [*filter(is_molecule, open_data(data, None).cells("smiles"))]
    table = pd.DataFrame({"smiles": smiles, "nitro": [len(nitro_atoms(s)) // 3 for s in smiles]})
    with tempfile.TemporaryDirectory() as folder:
        model = hopcut.train(
            table, "nitro", task="regression", split="random", split_sizes=(0.6, 0.1, 0.3),
            seed=seed, output=folder, threads=threads,
        )  # fmt: skip
        rows = pd.read_csv(Path(folder, "predictions.csv"))
    found = model.explain(rows.smiles[(rows.split == part) & (rows.nitro > 0)])
    first, every, shares = [], [], []
    for atoms, parts in zip(map(nitro_atoms, found.smiles), found.atoms, strict=True):
        ranked = np.argsort(parts)[::-1]
        first.append(ranked[0] in atoms)
        every.append(set(ranked[: len(atoms)]) == atoms)
        shares.append(sum(parts[atom] for atom in atoms) / (len(atoms) / 3))
    print(f"{len(found)} held-out molecules have a nitro group")
    print(f"the first atom is in one: {np.mean(first):.1%}")
    print(f"all nitro atoms come before all others: {np.mean(every):.1%}")
    print(f"mean contribution of a nitro group: {np.mean(shares):.2f}")


typer.run(main)
