"""Predicting a few rows at a time."""

import re
import tracemalloc

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import hopcut
from hopcut._data.sources import open_data
from hopcut._io import text
from hopcut._model import reading
from tests.tables import DATA, sample_table

ENDINGS = ["csv", "csv.gz", "smi", "sdf", "parquet", "xlsx"]


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_size_of_a_page_has_no_say(ending, cli, folder, tmp_path, monkeypatch):
    table = sample_table()[:20].assign(late=[None] * 19 + ["x"])
    table.loc[:6, "smiles"] = "C1"
    source, model = tmp_path / f"in.{ending}", hopcut.load(folder)
    model.predict(table, output=source)
    results = []
    for rows in (2000, 6):
        monkeypatch.setattr(reading, "PAGE_ROWS", rows)
        status, _, messages = cli("predict", folder, source, "-o", tmp_path / f"out.{ending}")
        assert status == 0 and messages.count("column 'weight_pred' already") == 1
        written = open_data(tmp_path / f"out.{ending}", None).frame
        results.append(
            (model.predict(source), written.loc[:, :"error"], re.findall("warning: .*", messages))
        )
    assert_frame_equal(results[0][0], results[1][0], rtol=1e-5)
    assert_frame_equal(results[0][1], results[1][1])
    assert sorted(results[0][2]) == sorted(results[1][2])


def test_the_whole_column_decides_an_extra_input_s_decimal_mark(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "PAGE_ROWS", 2)
    (tmp_path / "a.csv").write_text('smiles,T\nCCO,"290,125"\nCCO,20\nCCO,"7,4"\nCCO,"290,1250"\n')
    predicted = hopcut.load(DATA / "format-2").predict(tmp_path / "a.csv").weight_pred
    assert predicted[0] == pytest.approx(predicted[3])


def test_a_frame_keeps_its_index(folder, monkeypatch):
    monkeypatch.setattr(reading, "PAGE_ROWS", 7)
    table = sample_table().set_index("id")[::-3]
    assert hopcut.load(folder).predict(table).index.equals(table.index)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_letter_late_in_a_long_file_is_read(encoding, tmp_path, monkeypatch):
    monkeypatch.setattr(text, "SAMPLE_BYTES", 256)
    content = "smiles,name\r\n" + "CCO,ethanol\r\n" * 99 + "CCN,µ-amine\r\n" + "C,x\r\n" * 99
    (tmp_path / "a.csv").write_bytes(content.encode(encoding))
    assert text.read_text(tmp_path / "a.csv") == content


def test_a_fault_in_the_last_row_stops_before_any_output(cli, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "PAGE_ROWS", 5)
    (tmp_path / "a.csv").write_text("smiles,y\n" + "CCO,1\n" * 60 + "CCO,-3,3\n")
    status, out, messages = cli("predict", folder, tmp_path / "a.csv")
    assert (status, out) == (1, "") and "line 62" in messages


@pytest.mark.parametrize("ending", ["csv", "sdf"])
def test_ten_times_the_rows_take_the_same_memory(ending, cli, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "PAGE_ROWS", 40)
    monkeypatch.setattr(text, "SAMPLE_BYTES", 4096)
    monkeypatch.setattr(text, "HEAD_LINES", 20)
    source, peaks = tmp_path / f"in.{ending}", []
    for copies in (1, 1, 10):  # The first run imports and compiles.
        table = pd.concat([sample_table().assign(note="x" * 2000)] * copies)
        hopcut.load(folder).predict(table, output=source)
        tracemalloc.start()
        assert cli("predict", folder, source, "-o", tmp_path / "out.csv")[0] == 0
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.2 * peaks[1]
