"""Files as people save them."""

import gzip

import numpy as np
import pytest

from hopcut import HopcutError
from hopcut._data.sources import find_smiles_column, open_data
from hopcut._io.numbers import parse_numbers

CLEAN = "id,smiles,IC50 µM\n007,CCO,-3.3\n008,c1ccccc1,1250.5\n009,CC(=O)O,\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean.csv": CLEAN.encode(),
    "semicolons.csv": SEMICOLONS.encode(),
    "tabs.txt": CLEAN.replace(",", "\t").encode(),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "cp1252.csv": CLEAN.encode("cp1252"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode(),
    "title.csv": f"Results, batch 3\n\n{CLEAN}".encode(),
    "title-names-smiles.csv": f"SMILES and potency,,\n{CLEAN}".encode(),
    "hint.csv": f"sep=;\n{SEMICOLONS}".encode(),
    "empty-rows.csv": (CLEAN.replace("\n008", "\n\n008") + ",,\n,,\n").encode(),
    "empty-columns.csv": CLEAN.replace("\n", ",,\n").encode(),
    "upper.csv": CLEAN.replace("smiles", " SMILES").encode(),
    "by-content.csv": CLEAN.replace("smiles", "structure").encode(),
    "thousands.csv": CLEAN.replace("1250.5", '"1,250.5"').encode(),
    "words.csv": CLEAN.replace("O,\n", "O,n.d.\n").replace("-3", "−3").encode(),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
}


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return open_data(tmp_path / name, None)


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_clean_table(name, tmp_path):
    table = read(tmp_path, name, SAVED[name])
    assert len(table.names) == 3
    assert table.cells("id") == ["007", "008", "009"]
    assert table.cells(find_smiles_column(table, None)) == ["CCO", "c1ccccc1", "CC(=O)O"]
    values = parse_numbers(table.cells("IC50 µM"), str, table.prefers_decimal_comma)
    np.testing.assert_array_equal(values, [-3.3, 1250.5, np.nan])


def test_rows_keep_their_lines(tmp_path):
    table = read(tmp_path, "a.csv", 'A title\n\nsmiles,note\nCCO,"two\nlines"\n\nCCN,x\n')
    assert table.lines == [4, 7]


def test_a_bare_list_loses_no_molecule(tmp_path):
    assert read(tmp_path, "a.txt", "CCO\nCCN\n").cells("smiles") == ["CCO", "CCN"]


@pytest.mark.parametrize("text", ["C1CC\nCCO\n", "Compound,Structure,\na,C1CC,check\nb,CCO,\n"])
def test_an_unreadable_first_molecule_is_no_header(text, tmp_path):
    table = read(tmp_path, "a.csv", text)
    assert table.cells(find_smiles_column(table, None)) == ["C1CC", "CCO"]


def test_an_empty_cell_of_a_smi_file_keeps_its_place(tmp_path):
    table = read(tmp_path, "a.smi", "smiles\ty\tmass\nCCO\t\t46\n\t1\t2\n")
    assert table.frame.to_numpy().tolist() == [["CCO", "", "46"], ["", "1", "2"]]


def test_spaces_separate_the_columns_that_a_smi_header_names(tmp_path):
    table = read(tmp_path, "a.smi", "smiles y name\nCC(=O)O  1 acetic acid\n")
    assert table.frame.to_numpy().tolist() == [["CC(=O)O", "1", "acetic acid"]]


def test_a_point_that_could_mark_thousands_is_pointed_out(caplog):
    parse_numbers(["1.200", "0.850"], str, prefers_decimal_comma=True)
    assert not caplog.text
    assert parse_numbers(["1.200", "850"], str, prefers_decimal_comma=True)[0] == 1.2
    assert "if it marks thousands" in caplog.text


def test_the_second_word_of_a_smi_file_is_the_name(tmp_path):
    table = read(tmp_path, "a.smi", "CCO CCCC\nCC(=O)O\tacetic acid\n")
    assert table.frame.to_numpy().tolist() == [["CCO", "CCCC"], ["CC(=O)O", "acetic acid"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "smiles,y\nCCO,-3,3\n", "line 2 .* decimal comma"),
        ("a.csv", 'smiles,y\nCCO,"1\nCCN,2\n', "line 2: check the quotation marks"),
        ("a.csv", "\n\n", "is empty"),
        ("a.xlsx", "PK", "cannot be read as a workbook"),
        ("a.parquet", "PAR1", "cannot be read as Parquet"),
        ("a.zip", "PK", "unpack it"),
        ("a.csv.gz", "smiles", "not a complete gzip file"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(name, content, message, tmp_path):
    with pytest.raises(HopcutError, match=message):
        read(tmp_path, name, content)


def test_two_columns_of_smiles_need_a_choice(tmp_path):
    table = read(tmp_path, "a.csv", "solute smiles,solvent smiles\nCCO,CO\n")
    with pytest.raises(HopcutError, match="several columns of SMILES"):
        find_smiles_column(table, None)
    assert find_smiles_column(table, "Solute SMILES") == "solute smiles"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1", "inf"], "1: 'inf' is not a finite number"),
        (["<5"], "a bound"),
        (["1,234"], "decimals or thousands"),
        (["1,5", "2.5"], "disagree on the decimal mark"),
        (["2,5", "1.234"], "disagree on the decimal mark"),
        (["2,5", "1,234,567"], "disagree on the decimal mark"),
        (["1e999"], "too large"),
    ],
)
def test_doubtful_numbers_are_not_guessed(cells, message):
    with pytest.raises(HopcutError, match=message):
        parse_numbers(cells, str)


def test_a_few_chinese_letters_are_not_taken_for_windows_1252(tmp_path):
    content = "smiles,name\nCCO,岔葛爱多岔葛爱多岔\n" + "c1ccccc1CO,benzyl alcohol\n" * 29
    (tmp_path / "a.csv").write_bytes(content.encode())
    assert open_data(tmp_path / "a.csv", None).cells("name")[0] == "岔葛爱多岔葛爱多岔"
