"""Workbooks, SD files, Parquet and standard input, in and out."""

import gzip
import io
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from rdkit import Chem
from rdkit.Chem import rdDistGeom

import hopcut
from hopcut import HopcutError
from hopcut._data.sources import open_data
from tests.tables import DATA, TINY, sample_table, shared

TABLE = sample_table()
AWKWARD = ["=1+1", "+SUM(A1)", "@x", "007", "1e5", "https://example.org", "a\n\n$$$$\n> <b>"]


def sd_text(table, v3000=False):
    text = io.StringIO()
    with Chem.SDWriter(text) as writer:
        writer.SetForceV3000(v3000)
        for row in table.to_dict("records"):
            molecule = Chem.MolFromSmiles(row.pop("smiles"))
            for name, value in row.items():
                molecule.SetProp(name, str(value))
            writer.write(molecule)
    return text.getvalue()


def workbook(path, **sheets):
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False, startrow=2, startcol=1)
            book.sheets[name]["A1"] = "Results, batch 3"
    return path


SAVERS = {
    "a.xlsx": lambda path: TABLE.to_excel(path, index=False),
    "notes.XLSX": lambda path: workbook(path, notes=pd.DataFrame({"unit": ["C"]}), data=TABLE),
    "a.parquet": TABLE.to_parquet,
    "indexed.parquet": TABLE.set_index("id").to_parquet,
    "a.sdf": lambda path: path.write_text(sd_text(TABLE)),
    "v3000.sdf": lambda path: path.write_text(sd_text(TABLE, v3000=True)),
    "windows.sdf.gz": lambda path: path.write_bytes(
        gzip.compress(sd_text(TABLE).replace("\n", "\r\n").encode())
    ),
    "trimmed.sdf": lambda path: path.write_text(sd_text(TABLE).strip().removesuffix("$$$$")),
    "padded.sdf": lambda path: path.write_text(sd_text(TABLE).replace("$$$$\n", "$$$$\n\n")),
    "latin.sdf": lambda path: path.write_bytes(sd_text(TABLE.assign(by="Müller")).encode("latin1")),
}


@pytest.fixture(scope="module")
def model(folder):
    return hopcut.load(folder)


@pytest.mark.parametrize("name", SAVERS)
def test_each_format_gives_the_clean_table_s_result(name, model, tmp_path):
    SAVERS[name](tmp_path / name)
    found, clean = model.predict(tmp_path / name), model.predict(TABLE)
    assert list(found.id) == list(clean.id)
    np.testing.assert_allclose(found.weight_pred, clean.weight_pred, rtol=1e-5)
    scores, expected = model.evaluate(tmp_path / name), model.evaluate(TABLE)
    assert scores == {target: pytest.approx(expected[target], abs=1e-3) for target in expected}


@pytest.mark.parametrize(
    "text",
    [
        TABLE.to_csv(index=False),
        TABLE.to_csv(index=False, sep=";", decimal=","),
        TABLE.assign(id=TABLE.id + " x").to_csv(index=False, sep="\t"),
        "".join(f"{smiles} a name, with a comma\n" for smiles in TABLE.smiles),
        "\n".join(TABLE.smiles),
        sd_text(TABLE),
    ],
    ids=["csv", "semicolons", "tsv", "smi", "bare", "sdf"],
)
def test_standard_input_is_known_by_its_content(text, cli, folder, model, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    _, out, _ = cli("predict", folder, "-", "-o", "-")
    found = pd.read_csv(io.StringIO(out)).weight_pred
    np.testing.assert_allclose(found, model.predict(TABLE).weight_pred, rtol=1e-5)


def test_molecules_on_two_sheets_need_a_choice(cli, folder, tmp_path):
    path = workbook(tmp_path / "a.xlsx", Old=TABLE[:3], New=TABLE[3:5].replace({"c1ccccc1N": "C1"}))
    assert "'Old' and 'New'; name one with --sheet" in cli("predict", folder, path)[2]
    assert "did you mean 'New'" in cli("predict", folder, path, "--sheet", "news")[2]
    _, out, err = cli("predict", folder, path, "--sheet", "new")
    assert list(pd.read_csv(io.StringIO(out), dtype=str).id) == ["003", "004"]
    assert "sheet 'New', row 4: the SMILES 'C1'" in err
    assert cli("distinguish", path, "--sheet", "Old")[1].startswith("3 graphs")
    with pytest.raises(HopcutError, match="--sheet would have no effect"):
        hopcut.train(TABLE, "weight", sheet="Old")


def test_a_molecule_from_an_sd_file_gets_the_prediction_of_its_smiles(model, tmp_path):
    smiles = [*pd.read_csv(DATA / "same-molecule.csv").smiles, "C/C=C/C", "C/C=C\\C"]
    with Chem.SDWriter(str(tmp_path / "3d.sdf")) as writer:
        for text in smiles:
            molecule = Chem.AddHs(Chem.MolFromSmiles(text))
            rdDistGeom.EmbedMolecule(molecule, randomSeed=0)
            writer.write(molecule)
    (tmp_path / "2d.sdf").write_text(sd_text(pd.DataFrame({"smiles": smiles})))
    for name in ("2d.sdf", "3d.sdf"):
        found = model.predict(tmp_path / name, output=tmp_path / f"out-{name}")
        np.testing.assert_allclose(found.weight_pred, model.predict(smiles).weight_pred, rtol=1e-5)
    before, after = (Chem.SDMolSupplier(str(tmp_path / n)) for n in ("3d.sdf", "out-3d.sdf"))
    assert list(map(Chem.MolToMolBlock, before)) == list(map(Chem.MolToMolBlock, after))


def test_a_broken_record_keeps_its_row_and_fields(model, tmp_path, caplog):
    good = sd_text(pd.DataFrame({"smiles": ["CC(C)(C)C"], "id": ["x"]}))
    records = [good.replace(" C ", " O "), good.replace("V2000\n", "V2000\nnonsense\n"), good]
    (tmp_path / "a.sdf").write_text("".join(records))
    found = model.predict(tmp_path / "a.sdf")
    assert list(found.id) == ["x"] * 3 and list(found.weight_pred.notna()) == [False, False, True]
    assert "valence" in found.error[0] and "unreadable" in found.error[1]
    assert f"a.sdf, line {len(good.splitlines()) + 1}:" in caplog.text
    (tmp_path / "a.sdf").write_text(good.replace("$$$$\n", "") + good)
    with pytest.raises(HopcutError, match=r"no \$\$\$\$ between"):
        model.predict(tmp_path / "a.sdf")


def test_the_drawn_structure_counts_unless_a_field_is_chosen(model, tmp_path):
    (tmp_path / "a.sdf").write_text(sd_text(pd.DataFrame({"smiles": ["CCO"], "SMILES": ["CCN"]})))
    expected = model.predict(["CCO", "CCN"]).weight_pred
    found = [model.predict(tmp_path / "a.sdf", smiles_column=c) for c in (None, "SMILES")]
    np.testing.assert_allclose([table.weight_pred[0] for table in found], expected, rtol=1e-5)


@pytest.mark.parametrize("ending", ["csv", "tsv.gz", "smi", "xlsx", "sdf", "sdf.gz", "parquet"])
def test_what_is_written_reads_back(ending, model, tmp_path):
    table = pd.DataFrame({"id": ["007", "8", "9"], "structure": ["CCO", "C1", "c1ccccc1"]})
    written = model.predict(table, output=tmp_path / f"a.{ending}")
    read = open_data(tmp_path / f"a.{ending}", None)
    assert read.cells("id") == list(table.id) and read.cells("error") == list(written.error)
    values = [float(cell or "nan") for cell in read.cells("weight_pred")]
    np.testing.assert_allclose(values, written.weight_pred, rtol=1e-12)


def test_text_stays_text_and_numbers_are_numbers_in_a_workbook(model, tmp_path):
    table = pd.DataFrame({"=name": AWKWARD, "smiles": "CCO", "y": "1.50", "long": "1" * 16})
    written = model.predict(table, output=tmp_path / "a.xlsx")
    name, _, y, long, predicted = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.columns)[
        :5
    ]
    assert [(c.value, c.data_type, c.hyperlink) for c in name] == [
        (text, "s", None) for text in ["=name", *AWKWARD]
    ]
    assert (y[1].value, y[1].number_format, long[1].value) == (1.5, "0.00", "1" * 16)
    assert predicted[1].value == pytest.approx(written.weight_pred[0])


def test_no_cell_can_end_a_record_of_an_sd_file(model, tmp_path):
    model.predict(pd.DataFrame({"name": AWKWARD, "smiles": "CCO"}), output=tmp_path / "a.sdf")
    names = [molecule.GetProp("name") for molecule in Chem.SDMolSupplier(str(tmp_path / "a.sdf"))]
    assert [name.split() for name in names] == [text.split() for text in AWKWARD]


def test_a_table_that_excel_cannot_hold_leaves_the_old_file(model, tmp_path):
    (tmp_path / "a.xlsx").write_text("old")
    with pytest.raises(HopcutError, match="too long for Excel"):
        model.predict(TABLE[:1].assign(id="x" * 40_000), output=tmp_path / "a.xlsx")
    assert (tmp_path / "a.xlsx").read_text() == "old"


def test_a_public_sd_file_trains():
    model = hopcut.train(shared("sdf/logBB.sdf"), "logBB", settings=TINY, epochs=1)
    assert model.predict(shared("sdf/logBB.sdf")).logBB_pred.count() == 298


def test_headers_and_values_of_an_sd_file_are_told_apart(tmp_path):
    fields = "> <a>\n>10 uM <n=2>\n\n> DT12 55\n7\n\n> 25 <b> (x)\n\n> <c>\n1\n> <title>\nPaper\n\n"
    (tmp_path / "a.sdf").write_text("ID-1" + Chem.MolToMolBlock(Chem.MolFromSmiles("C")) + fields)
    assert open_data(tmp_path / "a.sdf", None).frame.iloc[0].to_dict() == {
        "smiles": "C", "title_2": "ID-1", "a": ">10 uM <n=2>", "DT12": "7", "b": "", "c": "1",
        "title": "Paper",
    }  # fmt: skip


def test_a_model_reads_the_field_that_it_was_trained_on(tmp_path):
    table = TABLE.assign(parent=TABLE.smiles, smiles=TABLE.smiles + ".Cl")
    (path := tmp_path / "a.sdf").write_text(sd_text(table))
    model = hopcut.train(path, "weight", smiles_column="parent", settings=TINY, epochs=1)
    assert model.predict(path).weight_pred.equals(model.predict(TABLE.smiles).weight_pred)


def test_names_become_the_titles_of_an_sd_file(model, tmp_path):
    names = ["ethanol", "$$$$"]
    model.predict(pd.DataFrame({"smiles": "CCO", "Name": names}), output=tmp_path / "a.sdf")
    found = Chem.SDMolSupplier(str(tmp_path / "a.sdf"))
    assert [molecule.GetProp("_Name").strip() for molecule in found] == names


def test_long_and_small_numbers_are_numbers_in_a_workbook(model, tmp_path):
    cells = ["-0.6931471805599453", "1.5e-09", "3"]
    model.predict(pd.DataFrame({"y": cells, "smiles": "CCO"}), output=tmp_path / "a.xlsx")
    column = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"][1:]
    assert [cell.value for cell in column] == list(map(float, cells))
    assert [cell.number_format for cell in column] == ["General", "General", "0"]


def test_a_long_list_is_written_whole(model, tmp_path, caplog):
    pd.DataFrame({"smiles": ["C"], "bits": [[1] * 2048]}).to_parquet(tmp_path / "a.parquet")
    model.predict(tmp_path / "a.parquet", output=tmp_path / "a.xslx")
    assert pd.read_csv(tmp_path / "a.xslx").bits[0].count("1") == 2048
    assert "will be CSV" in caplog.text


def test_a_column_that_parquet_cannot_hold_is_named(model, tmp_path):
    with pytest.raises(HopcutError, match="column IC50"):
        model.predict(TABLE[:2].assign(IC50=[1.5, ">10"]), output=tmp_path / "a.parquet")


def test_numbers_among_bounds_are_numbers_in_a_workbook(model, tmp_path):
    table = pd.DataFrame({"y": ["<5", "7.5", "n.d."], "id": ["007", "8", "9"], "smiles": "CCO"})
    model.predict(table, output=tmp_path / "a.xlsx")
    rows = openpyxl.load_workbook(tmp_path / "a.xlsx").active.iter_rows(2, 4, 1, 2, True)
    assert list(rows) == [("<5", "007"), (7.5, "8"), ("n.d.", "9")]


def test_a_long_smiles_is_no_file_name(model, tmp_path):
    (tmp_path / "a.csv").write_text("old")
    assert model.predict("C" * 300, output=tmp_path / "a.csv").weight_pred.count() == 1
