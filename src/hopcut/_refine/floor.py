"""The error that no network can avoid when it must give all members of a class one prediction."""

import pandas as pd

from hopcut._graphs.arrays import Floats, Ints


def forced_error(classes: Ints, labels: Floats, is_quantity: bool) -> dict[str, float]:
    """A class does best with its mean for RMSE, its median for MAE, else its commonest label."""
    known = pd.DataFrame({"group": classes, "label": labels}).dropna()
    if not is_quantity:
        right = known.value_counts().groupby("group").max().sum()
        return {"error_rate": float(1 - right / len(known))}
    groups = known.groupby("group")["label"]
    return {
        "rmse": float(((known.label - groups.transform("mean")) ** 2).mean() ** 0.5),
        "mae": float((known.label - groups.transform("median")).abs().mean()),
    }
