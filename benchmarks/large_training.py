"""Training's own memory on a tenth of QM9 and on all of it, and what the cache saves."""

import os
import sys
import tempfile
from pathlib import Path

import pandas as pd
import typer

from benchmarks.processes import cost


def main(data_dir: Path, threads: int = 1) -> None:
    table = pd.read_csv(data_dir / "qm9" / "qm9.csv.gz", dtype=str)
    print("| Rows | Cache | Peak, MB | CPU, s |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        data, os.environ["HOPCUT_CACHE_DIR"] = Path(name, "qm9.csv"), name
        for rows, cache in ((table[::10], "empty"), (table, "empty"), (table, "filled")):
            rows.to_csv(data, index=False)
            found = cost(
                sys.executable, "-m", "hopcut", "train", data, "-o", Path(name, "model"),
                "--overwrite", "--target", "gap", "--ensemble", 1, "--epochs", 1,
                threads=threads, watch_memory=True,
            )  # fmt: skip
            cells = f"{found.megabytes:.0f} | {found.cpu_seconds:.0f}"
            print(f"| {len(rows):,} | {cache} | {cells} |", flush=True)


typer.run(main)
