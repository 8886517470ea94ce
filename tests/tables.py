"""Small tables of molecules whose labels follow from their structure."""

from pathlib import Path

import pandas as pd
import pytest
from rdkit import Chem
from rdkit.Chem.Descriptors import MolWt

DATA = Path(__file__).parent / "data"
TINY = {"hops": 2, "layers": 2, "width": 16}
TINY_OPTIONS = [part for name, value in TINY.items() for part in ("--set", f"{name}={value}")]

CORES = [
    "c1ccccc1", "c1ccncc1", "C1CCCCC1", "C1CCCC1", "c1ccoc1", "C1CC1", "c1ccc2ccccc2c1",
    "C1CCNCC1", "CCC", "c1ccsc1",
]  # fmt: skip
GROUPS = {
    "O": "alcohol", "CO": "alcohol", "CCO": "alcohol", "N": "amine", "CN": "amine",
    "[C@H](C)N": "amine", "Cl": "halide", "CF": "halide",
}  # fmt: skip


def sample_table():
    rows = [
        (core + group, MolWt(Chem.MolFromSmiles(core + group)), int("c" in core), family)
        for core in CORES
        for group, family in GROUPS.items()
    ]
    table = pd.DataFrame(rows, columns=["smiles", "weight", "aromatic", "family"]).round(3)
    return table.assign(id=[f"{number:03}" for number in range(len(table))])


def shared(name):
    """A file of the public data sets, which the repository does not hold."""
    path = Path(__file__).parents[2] / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"needs the data set {name}")
    return path
