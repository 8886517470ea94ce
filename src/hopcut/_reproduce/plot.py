"""KP-GNN's Figure 4."""

import io
from collections.abc import Sequence

import numpy as np

from hopcut._reproduce.row import Row


def collision_plot(rows: Sequence[Row]) -> bytes:
    from matplotlib.figure import Figure  # Slow to import, and only this recipe draws.

    models = list(dict.fromkeys(row.model for row in rows))
    figure = Figure(figsize=(8, 3.2 * len(models)), layout="constrained")
    for model, pair in zip(models, figure.subplots(len(models), 2, squeeze=False), strict=True):
        for level, axes in zip(("nodes", "graphs"), pair, strict=True):
            own = [row for row in rows if row.model == model and row.variant.startswith(level)]
            sizes = np.array([int(row.variant.split()[-1]) for row in own])
            dots = axes.scatter(
                sizes, [row.setting["hops"] for row in own], 160, [row.ours for row in own],
                cmap="Blues", vmin=0, vmax=1, edgecolors="grey",
            )  # fmt: skip
            ticks = np.unique(sizes)
            axes.plot(ticks, np.log2(2 * ticks) / 2, "--", color="firebrick", label="½ log₂ 2n")
            axes.set(xscale="log", xlabel="nodes, n", ylabel="hops", title=f"{model}: {level}")
            axes.set_xticks(ticks, map(str, ticks))
            axes.minorticks_off()
        figure.colorbar(dots, ax=pair, label="share of pairs not told apart")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", frameon=False)
    figure.savefig(file := io.BytesIO(), format="png", dpi=90)
    return file.getvalue()
