import logging
import os

import numpy as np
import pytest
import torch
from hypothesis import settings

import hopcut
from hopcut._cli.main import main
from tests.tables import SMALL, sample_table

if not torch.cuda.is_available():
    os.environ["TRITON_INTERPRET"] = "1"

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def rng():
    torch.manual_seed(0)
    return np.random.default_rng(0)


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("HOPCUT_CACHE_DIR", str(path))
    return path


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """A model with a target of each task. Tests must not change it."""
    path = tmp_path_factory.mktemp("shared") / "model"
    targets = ["weight", "aromatic", "family"]
    options = {"settings": SMALL, "ensemble": 2, "epochs": 3, "split_sizes": (0.6, 0.2, 0.2)}
    hopcut.train(sample_table(), targets, split="random", output=path, **options)
    return path


@pytest.fixture
def sample_file(tmp_path):
    sample_table().to_csv(tmp_path / "sample.csv", index=False)
    return tmp_path / "sample.csv"


@pytest.fixture
def cli(capsys):
    """Run the command line in this process, and return its exit status, output and messages."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        status = stop.value.code
        return (1, out, err + status) if isinstance(status, str) else (status or 0, out, err)

    yield run
    logging.getLogger("hopcut").setLevel(logging.NOTSET)
