"""Input past a stated limit is refused, and damaged input gives a result or a message."""

import gzip
import zipfile

import pytest

import hopcut
from checks import mutations
from hopcut import HopcutError
from hopcut._data.sources import open_data
from hopcut._io import limits, text


def test_a_line_may_reach_the_limit_but_not_pass_it(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "MAX_LINE", 1000)
    path = tmp_path / "a.smi"
    path.write_text("CCO " + "x" * 995 + "\n")
    assert len(open_data(path, None)) == 1
    path.write_text("CCO " + "x" * 996 + "\n")
    with pytest.raises(HopcutError, match="line of over 1,000 characters"):
        open_data(path, None)


def test_gzip_is_limited_by_its_ratio(tmp_path, monkeypatch, rng):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED", 10_000)
    path = tmp_path / "a.smi.gz"
    path.write_bytes(gzip.compress("".join(f"CCO {x}\n" for x in rng.random(2000)).encode()))
    assert len(open_data(path, None)) == 2000
    path.write_bytes(gzip.compress(b"CCO\n" * 10**6))
    with pytest.raises(HopcutError, match="200 times its size"):
        open_data(path, None)


def test_a_workbook_is_limited_by_its_ratio(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED", 10_000)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/worksheets/sheet1.xml", b" " * 10**6)
    with pytest.raises(HopcutError, match="200 times its size"):
        open_data(tmp_path / "a.xlsx", None)


@pytest.mark.parametrize(("nodes", "graphs"), [(10**7 + 1, 1), (10**7, 6)])
def test_nodes_are_limited(nodes, graphs, tmp_path):
    (tmp_path / "a.jsonl").write_text(f'{{"nodes": {nodes}, "edges": [], "y": 1}}\n' * graphs)
    with pytest.raises(HopcutError, match="0,000,000 nodes"):
        hopcut.train(tmp_path / "a.jsonl")


@pytest.mark.filterwarnings("ignore")
def test_mutations(tmp_path):
    assert set(mutations.outcomes(400, 1, tmp_path)) == {"result", "message"}
