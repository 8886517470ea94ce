"""The data sets, each written as one CSV file with its split in a column."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from hopcut._chem.identity import scaffold
from hopcut._chem.smiles import is_molecule, parse_smiles
from hopcut._data.sources import open_data
from hopcut._training.splits import PARTS, split_groups

TOX21 = (
    "NR-AR", "NR-AR-LBD", "NR-AhR", "NR-Aromatase", "NR-ER", "NR-ER-LBD", "NR-PPAR-gamma",
    "SR-ARE", "SR-ATAD5", "SR-HSE", "SR-MMP", "SR-p53",
)  # fmt: skip


@dataclass(frozen=True)
class DataSet:
    path: str
    targets: tuple[str, ...]
    regression: bool = True
    splits: int = 3

    def table(self, data_dir: Path, seed: int) -> pd.DataFrame:
        """``smiles``, the targets and ``split``, without the rows that Chemprop would stop at."""
        frame = open_data(data_dir / self.path, None).frame
        frame = frame[frame["smiles"].map(is_molecule)]
        labels = frame[list(self.targets)].replace("", np.nan).astype(float)
        keys = [scaffold(parse_smiles(smiles)) for smiles in frame["smiles"]]
        parts = split_groups(keys, labels.notna().any(axis=1).to_numpy(), seed)
        table = pd.concat([frame["smiles"], labels], axis=1).assign(split=np.array(PARTS)[parts])
        return table.reset_index(drop=True)


SETS = {
    "ESOL": DataSet(
        "moleculenet/delaney-processed.csv", ("measured log solubility in mols per litre",)
    ),
    "FreeSolv": DataSet("moleculenet/SAMPL.csv", ("expt",)),
    "Lipophilicity": DataSet("moleculenet/Lipophilicity.csv", ("exp",)),
    "BACE": DataSet("moleculenet/bace.csv.gz", ("pIC50",)),
    "Tetrahymena": DataSet("sdf/Tetrahymena_pyriformis_Work_set_OCHEM.sdf.gz", ("IGC50",)),
    "BBBP": DataSet("moleculenet/BBBP.csv", ("p_np",), regression=False),
    "Tox21": DataSet("moleculenet/tox21.csv", TOX21, regression=False, splits=1),
}
