"""Training from features on disk."""

import json
from dataclasses import asdict, replace
from functools import partial

import networkx as nx
import pytest
from numpy.testing import assert_allclose, assert_equal

from hopcut import HopcutError
from hopcut._chem.molecules import Molecules
from hopcut._data import stored
from hopcut._model.description import Description
from hopcut._settings.network import NetworkSettings
from hopcut._structure.structured import StructuredGraphs
from tests.graphs import assorted, collect
from tests.tables import SMALL, TINY, sample_table, train

TABLE = sample_table().replace({"smiles": {"CCCO": "C1", "CCCN": "C"}})


@pytest.fixture
def calls(monkeypatch):
    """Makes every set count as large, and lists the kinds of feature that are computed."""
    monkeypatch.setattr(stored, "FEWEST_GRAPHS", 1)
    monkeypatch.setattr(stored, "BLOCK_GRAPHS", 17)
    seen, read, structure = set(), Molecules.of, Description.structure
    monkeypatch.setattr(Molecules, "of", lambda *a: seen.add("molecules") or read(*a))
    monkeypatch.setattr(
        Description, "structure", lambda *a, **k: seen.add("structure") or structure(*a, **k)
    )
    return seen


@pytest.mark.parametrize("name", ["hopcut", "kp-gin+", "sagin"])
def test_stored_structure_is_what_is_computed_at_once(name, calls, rng):
    graphs = collect(assorted(rng) * 3)
    structure = partial(StructuredGraphs.of, settings=NetworkSettings.choose(model=name))
    ours, plain = stored.stored_structure(graphs, structure, []), structure(graphs)
    assert len(graphs) > stored.BLOCK_GRAPHS
    assert_equal(*(asdict(replace(each, peripheral=None)) for each in (ours, plain)))
    if plain.peripheral:
        assert_equal(*(each.peripheral.rows[each.peripheral.index] for each in (ours, plain)))


def test_stored_features_give_the_model_that_those_in_memory_do(request, cache_folder):
    options = {"settings": SMALL | {"optimizer": "adamw"}, "ensemble": 2, "epochs": 1}
    plain = train(TABLE, "weight", **options).predict(TABLE)
    assert not any(cache_folder.iterdir())
    request.getfixturevalue("calls")
    assert_allclose(
        train(TABLE, "weight", **options).predict(TABLE).weight_pred, plain.weight_pred, 1e-4
    )
    assert len(list(cache_folder.iterdir())) == 2


@pytest.mark.parametrize(
    ("table", "changes", "computed"),
    [
        (TABLE.assign(weight=TABLE.weight * 2), {"width": 8}, set()),
        (TABLE, {"ego_radius": 1}, {"structure"}),
        (TABLE, {"stereo": False}, {"molecules", "structure"}),
        (TABLE.replace("C", "O"), {}, {"molecules", "structure"}),
    ],
)
def test_only_what_has_changed_is_computed_again(table, changes, computed, calls, caplog):
    train(TABLE, "weight")
    calls.clear()
    train(table, "weight", settings=TINY | changes)
    assert calls == computed and caplog.text.count("the SMILES 'C1' is unreadable") == 2


def test_graphs_and_their_nodes_are_stored_too(request):
    graphs = [nx.path_graph(size) for size in range(1, 40)]
    for graph in graphs:
        nx.set_node_attributes(graph, dict(graph.degree), "degree")
    plain = train(graphs, "degree", task="regression").metrics["val"]["degree"]
    request.getfixturevalue("calls")
    assert train(graphs, "degree", task="regression").metrics["val"]["degree"] == pytest.approx(
        plain, 1e-3
    )


def test_a_damaged_entry_is_made_again(calls, cache_folder):
    metrics = train(TABLE, "weight").metrics
    for file in cache_folder.glob("*/neighbours"):
        file.write_bytes(file.read_bytes()[:-4])
    assert train(TABLE, "weight").metrics == metrics


def test_the_cap_drops_the_longest_unused_and_clearing_leaves_other_files(
    calls, cli, cache_folder, monkeypatch
):
    def size():
        return json.loads(cli("cache", "--json")[1])["bytes"]

    train(TABLE, "weight")
    monkeypatch.setenv("HOPCUT_CACHE_GB", str(1.2 * (one := size()) / 1e9))
    for _ in range(2):
        calls.clear()
        train(TABLE[1:], "weight")
    assert not calls and size() <= 1.2 * one
    (cache_folder / "mine.txt").touch()
    assert cli("cache", "--clear")[0] == size() == 0
    monkeypatch.setenv("HOPCUT_CACHE_GB", "0")
    train(TABLE, "weight")
    assert [file.name for file in cache_folder.iterdir()] == ["mine.txt"]


def test_an_unusable_folder_names_its_remedy(calls, sample_file, monkeypatch):
    monkeypatch.setenv("HOPCUT_CACHE_DIR", str(sample_file))
    with pytest.raises(HopcutError, match="set HOPCUT_CACHE_DIR to another folder"):
        train(TABLE, "weight")
