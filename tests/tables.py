"""Small tables of molecules whose labels follow from their structure."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem
from rdkit.Chem.Descriptors import MolLogP, MolWt

import hopcut

DATA = Path(__file__).parent / "data"
SMALL = {"hops": 2, "layers": 2, "width": 16}
TINY = SMALL | {"ensemble": 1}
TINY_OPTIONS = [part for name, value in TINY.items() for part in ("--set", f"{name}={value}")]

NITRO = Chem.MolFromSmarts("[N+](=O)[O-]")

CORES = [
    "c1ccccc1", "c1ccncc1", "C1CCCCC1", "C1CCCC1", "c1ccoc1", "C1CC1", "c1ccc2ccccc2c1",
    "C1CCNCC1", "CCC", "c1ccsc1",
]  # fmt: skip
GROUPS = {
    "O": "alcohol", "CO": "alcohol", "CCO": "alcohol", "N": "amine", "CN": "amine",
    "[C@H](C)N": "amine", "Cl": "halide", "CF": "halide",
}  # fmt: skip


def train(table, targets="y", **options):
    """One tiny network, briefly."""
    defaults = {"settings": TINY, "epochs": 2, "progress": False}
    return hopcut.train(table, targets, **defaults | options)


def sample_table():
    rows = [
        (core + group, MolWt(Chem.MolFromSmiles(core + group)), int("c" in core), family)
        for core in CORES
        for group, family in GROUPS.items()
    ]
    table = pd.DataFrame(rows, columns=["smiles", "weight", "aromatic", "family"]).round(3)
    return table.assign(id=[f"{number:03}" for number in range(len(table))])


def substituted_table(rows, seed=0):
    """Rings with two to four random groups, among them nitro and its look-alikes."""
    rings = [
        "c1({})cc({})c({})cc1{}", "c1({})nc({})c({})cc1{}", "C1({})CC({})C({})CC1{}",
        "c1({})sc({})c({})c1{}", "c1({})cc2c({})cc({})cc2cc1{}", "C1({})CN(C{})C({})C1{}",
    ]  # fmt: skip
    groups = [
        *["[H]"] * 4, *["[N+](=O)[O-]"] * 2, "C", "CC", "O", "N", "Cl", "OC", "C(=O)O", "C#N",
        "C(=O)N", "S(=O)(=O)C", "N(C)C", "C(F)(F)F",
    ]  # fmt: skip
    rng = np.random.default_rng(seed)
    molecules = [
        Chem.MolFromSmiles(str(rng.choice(rings)).format(*rng.choice(groups, 4)))
        for _ in range(rows)
    ]
    return pd.DataFrame(
        [(Chem.MolToSmiles(m), len(m.GetSubstructMatches(NITRO)), MolLogP(m)) for m in molecules],
        columns=["smiles", "nitro", "logp"],
    )


def marked_cage():
    """Dodecahedrane with a stereo mark on every atom."""
    cage = Chem.MolFromSmiles("C12C3C4C5C1C6C7C2C8C3C9C4C%10C5C6C%11C7C8C9C%10%11")
    for atom in cage.GetAtoms():
        atom.SetChiralTag(Chem.ChiralType.CHI_TETRAHEDRAL_CW)
    return Chem.MolToSmiles(cage, Chem.SmilesWriteParams())


def shared(name):
    """A file of the public data sets, which the repository does not hold."""
    path = Path(__file__).parents[2] / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"needs the data set {name}")
    return path
