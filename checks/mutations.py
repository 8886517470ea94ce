"""Damaged copies of sample files and model folders must each give a result or a message."""

import gzip
import json
import logging
import random
import re
import shutil
import tempfile
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd
import typer

import hopcut
from hopcut._data.roles import Roles
from hopcut._data.sources import open_data
from hopcut._data.split import Split
from hopcut._data.study import Study
from hopcut._io.table import Table
from hopcut._io.text import read_text
from hopcut._settings.choices import choose_settings, parse_config
from hopcut._settings.molecules import MoleculeSettings
from hopcut._workflow.distinguish import Method, survey
from tests import benchmark_files
from tests.tables import DATA, sample_table

SLOW_SECONDS = 20
_TOKENS = [
    b"", b"\n", b"\r", b"\0", b'"', b",", b";", b"\t", b" ", b"-1", b"0", b"1e999", b"nan", b"null",
    b"true", b"9" * 30, b"2147483648", b"[]", b"{}", b"[[", b"\xff\xfe", b"\xc3", "µ²٣".encode(),
    b"$$$$", b"M  END", b"<5", b"1,5", b"~", b"0.5",
]  # fmt: skip
Sample = tuple[Path, Callable[[], object]]


def mutated(data: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.choice([1, 1, 2, 4])):
        at = chance.randrange(len(data) + 1)
        words = [match.span() for match in re.finditer(rb"[\w.+-]+", data[: 2**16])] or [(0, 0)]
        line = data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at) + 1 or len(data)
        (start, stop), new = chance.choice([
            ((at, at + 1), chance.randbytes(1)),
            ((at, at), chance.choice(_TOKENS)),
            ((at, at + chance.randrange(40)), b""),
            ((at, len(data)), b""),
            (line, data[slice(*line)] * chance.choice([0, 2])),
            *[(chance.choice(words), chance.choice(_TOKENS))] * 3,
            (chance.choice(words), data[slice(*chance.choice(words))]),
        ])  # fmt: skip
        data = data[:start] + new + data[stop:]
    return data


def _study(path: Path, target: str, **split: str) -> None:
    """All that training reads."""
    opened = open_data(path, None)
    division = Split.choose(isinstance(opened, Table), **split)
    Study.of(opened, Roles(targets=[target]), division, MoleculeSettings(), 0, False)


def _molecule_files(root: Path) -> Iterator[Sample]:
    model = hopcut.load(DATA / "format-3")
    table = sample_table()[::7].assign(
        day=pd.date_range("2020-01-14", periods=12).strftime("%d.%m.%Y")
    )
    for name in ("a.csv", "a.tsv", "a.smi", "a.sdf", "a.xlsx", "a.parquet", "a.csv.gz"):
        model.predict(table, output=root / name)
        yield root / name, partial(model.predict, root / name, output=root / f"out-{name}")
        yield root / name, partial(_study, root / name, "weight", date_column="day")
    table.to_csv(root / "b.csv", sep=";", decimal=",", index=False, encoding="utf-16")
    yield root / "b.csv", partial(_study, root / "b.csv", "family")


def _graph_files(root: Path) -> Iterator[Sample]:
    graphs = benchmark_files.GRAPHS[::8]
    records = [
        {
            "nodes": [0] * len(g),
            "edges": [[*e, 1] for e in g.edges],
            "node_values": [0.5] * len(g),
            "y": n,
        }
        for n, g in enumerate(graphs)
    ]
    texts = {
        "a.g6": benchmark_files.lines(map(benchmark_files.graph6, graphs)),
        "a.txt": benchmark_files.gin_text(graphs),
        "a.jsonl": benchmark_files.lines(map(json.dumps, records)),
    }
    method = Method.choose("kp", [("hops", 2)], None, False)
    for name, text in texts.items():
        (root / name).write_text(text)
        yield root / name, partial(survey, root / name, method, threads=1)
        if name != "a.g6":
            yield root / name, partial(_study, root / name, "y")
    benchmark_files.tu_files(root / "TU", "TU")
    for path in sorted((root / "TU").iterdir()):
        yield path, partial(_study, root / "TU", "y")


def _settings_and_models(root: Path) -> Iterator[Sample]:
    config = root / "a.toml"
    config.write_text('model = "kp-gin"\nhops = 2\nwidth = 16\ndropout = 0.1\nkernel = "gd"\n')
    yield config, lambda: choose_settings(parse_config(read_text(config), config))

    def use(folder: Path) -> object:
        model = hopcut.load(folder)
        return model.metrics, model.predict(pd.DataFrame({"smiles": ["CCO", "c1ccccc1N"], "T": 25}))

    for source in sorted(DATA.glob("format-*")):
        folder = shutil.copytree(source, root / source.name)
        for path in [
            *[folder / "model.json"] * 3,
            folder / "metrics.json",
            *folder.glob("weights*"),
        ]:
            yield path, partial(use, folder)


def outcomes(count: int, seed: int, root: Path) -> Counter[str]:
    """``result``, ``message``, or what went wrong and where."""
    samples = [*_molecule_files(root), *_graph_files(root), *_settings_and_models(root)]
    for _, use in samples:
        use()
    found: Counter[str] = Counter()
    for number in range(count):
        chance, (path, use) = random.Random(f"{seed} {number}"), samples[number % len(samples)]
        original, start = path.read_bytes(), time.process_time()
        if path.suffix == ".gz" and chance.random() < 0.5:
            path.write_bytes(gzip.compress(mutated(gzip.decompress(original), chance)))
        else:
            path.write_bytes(mutated(original, chance))
        try:
            use()
            found["result"] += 1
        except hopcut.HopcutError:
            found["message"] += 1
        except BaseException as error:  # Rust's panics are no Exception.
            if isinstance(error, KeyboardInterrupt):
                raise
            frames = [
                f for f in traceback.extract_tb(error.__traceback__) if "hopcut" in f.filename
            ]
            place = f"{Path(frames[-1].filename).name}:{frames[-1].lineno}"
            found[f"{path.relative_to(root)}, {place}: {error!r:.120}"] += 1
        if time.process_time() - start > SLOW_SECONDS:
            found[f"{path.name}: mutation {number} is slow"] += 1
        path.write_bytes(original)
    return found


def main(count: int = 10_000, seed: int = 0) -> None:
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as root:
        found = outcomes(count, seed, Path(root))
    for outcome, times in found.most_common():
        print(times, outcome)
    raise typer.Exit(int(bool(found.keys() - {"result", "message"})))


if __name__ == "__main__":
    typer.run(main)
