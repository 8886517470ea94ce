"""The tree peer, as a program: extra trees on all of RDKit's descriptors and Morgan counts."""

import numpy as np
import pandas as pd
import typer
from rdkit import Chem, rdBase
from rdkit.Chem import Descriptors, rdFingerprintGenerator
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

TREES = 500


def main(data: str, output: str, regression: bool = True) -> None:
    table = pd.read_csv(data)
    morgan = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
    with rdBase.BlockLogs():
        rows = [
            [*Descriptors.CalcMolDescriptors(m).values(), *morgan.GetCountFingerprintAsNumPy(m)]
            for m in map(Chem.MolFromSmiles, table["smiles"])
        ]
    features = np.nan_to_num(np.array(rows, float)).clip(-1e30, 1e30)
    predictions = {}
    for target in table.columns.drop(["smiles", "split"]):
        train = (table["split"] == "train") & table[target].notna()
        kind = ExtraTreesRegressor if regression else ExtraTreesClassifier
        forest = kind(TREES, random_state=0).fit(features[train], table[target][train])
        predictions[f"{target}_pred"] = (
            forest.predict(features) if regression else forest.predict_proba(features)[:, 1]
        )
    pd.DataFrame(predictions).to_csv(output, index=False)


typer.run(main)
