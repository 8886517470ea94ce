"""Whatever another program writes, our readers get back. Any other text gives a message."""

import csv
import io
import json
from contextlib import suppress
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from rdkit import Chem

from hopcut import HopcutError
from hopcut._data.sources import open_data
from hopcut._io.dates import parse_dates
from hopcut._io.numbers import parse_numbers, split_bound
from hopcut._io.sdf import as_sdf
from hopcut._settings.choices import choose_settings, parse_assignment
from tests.benchmark_files import graph6, lines
from tests.graphs import collect, random_graphs
from tests.tables import CORES

many = settings(max_examples=200)
WORDS = st.text("abXY07é µ,;|\t\"'<>$#=", max_size=12).map(str.strip)
ROWS = st.lists(st.tuples(st.sampled_from(CORES), WORDS, WORDS), min_size=1, max_size=6)
GRAPHS = st.lists(random_graphs(8).filter(len), min_size=1, max_size=4)


def read(files):
    with TemporaryDirectory() as folder:
        for name, data in files.items():
            Path(folder, name).write_bytes(data.encode() if isinstance(data, str) else data)
        return open_data(Path(folder, name if len(files) == 1 else ""), None)


def rows_of(table, names=("smiles", "a", "b")):
    return list(zip(*map(table.cells, names), strict=True))


@many
@given(
    ROWS,
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([[], [["Assay 12"], []]]),
)
def test_csv(rows, separator, ending, quoting, encoding, title):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows([*title, ("smiles", "a", "b"), *rows])
    assert rows_of(read({"a.csv": text.getvalue().encode(encoding)})) == rows


@given(ROWS, st.integers(0, 3), st.integers(0, 3))
def test_workbooks(rows, above, left):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for (row, column), text in np.ndenumerate(np.array([("smiles", "a", "b"), *rows], object)):
        book.active.cell(1 + above + row, 1 + left + column, text).data_type = "s"
    book.save(data)
    assert rows_of(read({"a.xlsx": data.getvalue()})) == rows


@given(ROWS, st.sampled_from([" ", "\t", "   "]))
def test_smi(rows, gap):
    named = [(smiles, f"n{name}") for smiles, name, _ in rows]
    assert rows_of(read({"a.smi": lines(map(gap.join, named))}), ("smiles", "name")) == named


@given(ROWS, st.booleans())
def test_sd_files_from_rdkit_and_back_to_it(rows, v3000):
    rows = [(Chem.CanonSmiles(smiles), f"a{a}", f"b{b}") for smiles, a, b in rows]
    text = io.StringIO()
    with Chem.SDWriter(text) as writer:
        writer.SetForceV3000(v3000)
        for smiles, a, b in rows:
            molecule = Chem.MolFromSmiles(smiles)
            molecule.SetProp("a", a)
            molecule.SetProp("b", b)
            writer.write(molecule)
    table = read({"a.sdf": text.getvalue()})
    assert rows_of(table) == rows
    again = Chem.ForwardSDMolSupplier(io.BytesIO(as_sdf(table.frame, table.molfiles).encode()))
    assert [(Chem.MolToSmiles(m), m.GetProp("a"), m.GetProp("b")) for m in again] == rows


def as_json_lines(graphs):
    records = ({"nodes": types(g), "edges": list(g.edges), "y": n} for n, g in enumerate(graphs))
    return {"a.jsonl": lines(map(json.dumps, records))}


def as_gin_text(graphs):
    rows = [[len(graphs)]]
    for number, g in enumerate(graphs):
        rows += [[len(g), number], *([types(g)[v], len(g[v]), *g[v]] for v in g)]
    return {"a.txt": lines(" ".join(map(str, row)) for row in rows)}


def as_tu(graphs):
    whole = nx.disjoint_union_all(graphs)
    return {
        "T_A.txt": lines(f"{u + 1}, {v + 1}" for u, v in whole.to_directed().edges),
        "T_graph_indicator.txt": lines(n for n, g in enumerate(graphs, 1) for _ in g),
        "T_graph_labels.txt": lines(range(len(graphs))),
        "T_node_labels.txt": lines(types(whole)),
    }


def as_graph6_table(graphs):
    return {"a.csv": lines(["graph6,y", *(f"{graph6(g)},{n}" for n, g in enumerate(graphs))])}


def types(graph):
    return [kind for _, kind in graph.nodes(data="type")]


@pytest.mark.parametrize("write", [as_json_lines, as_gin_text, as_tu, as_graph6_table])
@given(GRAPHS)
def test_graph_files(write, graphs):
    found, expected = read(write(graphs)), collect(graphs)
    for part in ("node_starts", "edge_starts", "neighbours"):
        assert_array_equal(getattr(found.graphs, part), getattr(expected, part))
    assert list(map(int, found.per_graph.y)) == list(range(len(graphs)))
    if write is not as_graph6_table:
        assert_array_equal(found.graphs.nodes.types, expected.nodes.types)


@many
@given(
    st.lists(st.decimals(-(10**9), 10**9, places=2), min_size=1, max_size=5),
    st.sampled_from([".", ".,", ".'", ",", ",.", ", ", ",\u00a0"]),
    st.sampled_from("-−"),
)
def test_numbers(values, marks, minus):
    spelling = str.maketrans({".": marks[0], ",": marks[1:], "-": minus})
    cells = [f"{value:,.2f}".translate(spelling) for value in values]
    assert parse_numbers(cells, str).tolist() == list(map(float, values))
    assert split_bound(f"<= {cells[0]}") == (-1, cells[0])


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), max_size=5))
def test_numbers_as_python_writes_them(values):
    assert parse_numbers(list(map(repr, values)), str).tolist() == values


@many
@given(
    st.lists(st.dates(date(1980, 1, 1), date(2040, 1, 1)), min_size=2, max_size=5),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y", "%B %d, %Y", "%Y%m%d"]),
)
def test_dates_keep_their_order_or_ask_for_the_format(days, pattern):
    cells = [day.strftime(pattern) for day in days]
    try:
        times = parse_dates(cells, str, None)
    except HopcutError as error:
        assert pattern in str(error) and all(day.day <= 12 for day in days)
        times = parse_dates(cells, str, pattern)
    assert_array_equal(np.argsort(times, stable=True), np.argsort(days, stable=True))


@many
@given(st.lists(st.text("0123456789.,-/: eE+<'Maynd²٣", max_size=12), min_size=1, max_size=3))
def test_any_cells_give_one_value_each_or_a_message(cells):
    cells = [cell.strip() for cell in cells]
    for parse in (parse_numbers, lambda *given: parse_dates(*given, None)):
        with suppress(HopcutError):
            values = parse(cells, str)
            assert len(values) == len(cells) and not np.isinf(values).any()


@many
@given(
    st.sampled_from(["hops", " Width", "DROPOUT", "learning-rate"]),
    st.text("01.-einfa", max_size=4),
)
def test_any_assignment_gives_its_number_or_a_message(key, text):
    name, value = parse_assignment(f"{key}={text}")
    with suppress(HopcutError):
        network, training, _ = choose_settings({name: value})
        chosen = (dict(network) | dict(training))[name]
        assert np.isfinite(chosen) and chosen == float(text)
