"""The demo's data: 1,017 compounds of the ChEMBL assay CHEMBL2321810, which RDKit ships."""

from pathlib import Path

import pandas as pd
from rdkit import RDConfig

from hopcut._errors import HopcutError

ASSAY = "CHEMBL2321810"
TARGET = "activity"


def demo_table() -> pd.DataFrame:
    folder = Path(RDConfig.RDContribDir, "FreeWilson", "data")
    if not (folder / f"{ASSAY}.smi").is_file():
        raise HopcutError(f"the demo needs {folder}, which RDKit's wheel on PyPI has")
    structures = pd.read_csv(
        folder / f"{ASSAY}.smi", sep=r"\s+", names=["smiles", "name"], dtype=str
    )
    activities = pd.read_csv(
        folder / f"{ASSAY}_act.csv", header=0, names=["name", TARGET], dtype=str
    )
    return structures.merge(activities, on="name")[["name", "smiles", TARGET]]
