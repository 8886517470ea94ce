import gzip
import json

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from hopcut import HopcutError
from hopcut._data.sources import open_data
from tests.graphs import as_data
from tests.tables import shared

# A triangle with a tail and a lone node, of class 1; an edge, of class -1. Each file also has a
# self-loop, a repeated edge and a one-way edge.
TYPES, STARTS, NEIGHBOURS = (
    [0, 1, 1, 2, 0, 2, 2],
    [0, 2, 4, 7, 8, 8, 9, 10],
    [1, 2, 0, 2, 0, 1, 3, 2, 6, 5],
)
FIRST = {"nodes": TYPES[:5], "edges": [[0, 1], [1, 0], [1, 2], [0, 2], [2, 3], [3, 3]], "y": 1}
SECOND = {"nodes": TYPES[5:], "edges": [[1, 0]], "y": -1}
JSONL = f"{json.dumps(FIRST)}\n\n{json.dumps(SECOND)}\n"
GIN = "2\n5 1\n0 3 1 1 2\n1 2 0 2\n1 2 0 1\n2 2 2 3\n0 0\n2 -1\n2 1 1\n2 0\n"
TU = {
    "T_A.txt": "1, 2\n2, 1\n2, 3\n1, 3\n3, 4\n4, 4\n7, 6\n",
    "T_graph_indicator.txt": "1\n1\n1\n1\n1\n2\n2\n",
    "T_graph_labels.txt": "1\n-1\n",
    "T_node_labels.txt": "\n".join(map(str, TYPES)),
}


def read(folder, files, change=str.encode):
    for name, text in files.items():
        data = change(text)
        (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return open_data(folder if len(files) > 1 else folder / name, None)


def check(found):
    assert found.graphs.node_starts.tolist() == [0, 5, 7]
    assert (found.graphs.edge_starts.tolist(), found.graphs.neighbours.tolist()) == (
        STARTS,
        NEIGHBOURS,
    )
    assert found.graphs.nodes.types[:, 0].tolist() == TYPES
    assert list(map(int, found.per_graph.y)) == [1, -1]


@pytest.mark.parametrize(
    "files",
    [
        {"a.jsonl": JSONL},
        {"a.JSONL.gz": JSONL.replace("nodes", "atoms")},
        {"a.txt": GIN},
        TU,
        {f"{name}.gz": text for name, text in TU.items()},
        {"train.jsonl": json.dumps(FIRST), "val.jsonl.gz": json.dumps(SECOND)},
        {"train.jsonl.gz": json.dumps(FIRST), "valid.jsonl": json.dumps(SECOND)},
    ],
    ids=lambda files: next(iter(files)),
)
@pytest.mark.parametrize("windows", [False, True])
def test_every_format_gives_the_same_graphs(files, windows, tmp_path):
    change = (
        (lambda t: (t + "\n\n").replace("\n", "\r\n").encode("utf-8-sig"))
        if windows
        else str.encode
    )
    check(read(tmp_path, files, change))


@pytest.mark.parametrize("kind", ["networkx", "pyg"])
def test_objects_give_the_same_graphs(kind):
    graphs = []
    for fields in (FIRST, SECOND):
        graph = nx.MultiDiGraph(y=fields["y"])
        graph.add_nodes_from((v, {"type": kind}) for v, kind in enumerate(fields["nodes"]))
        graph.add_edges_from(fields["edges"])
        graphs.append(graph if kind == "networkx" else as_data(graph).update({"y": fields["y"]}))
    check(open_data(graphs, None))


def test_features_of_every_kind(tmp_path):
    line = {
        "nodes": [["C", 1], ["N", 2]], "node_values": [[0.5, 1], [2, 3]],
        "edges": [[0, 1, 4, 5], [1, 0, 6, 7]], "edge_values": [0.25, 9],
        "y": [1, None], "name": "007", "node_charge": [0, -1],
    }  # fmt: skip
    found = read(tmp_path, {"a.jsonl": json.dumps(line)})
    nodes, edges = found.graphs.nodes, found.graphs.edges
    assert nodes.types[0, 0] != nodes.types[1, 0] and nodes.types[:, 1].tolist() == [1, 2]
    assert nodes.values.tolist() == line["node_values"]
    assert (edges.types.tolist(), edges.values.tolist()) == ([[4, 5]] * 2, [[0.25]] * 2)
    assert found.per_graph.to_dict("records") == [{"y_0": 1, "y_1": None, "name": "007"}]
    assert found.per_node.node_charge.tolist() == [0, -1]


def test_attributes_of_a_tu_folder(tmp_path):
    more = {
        "T_node_attributes.txt": "0.5, 1\n" * 7,
        "T_edge_labels.txt": "3\n3\n0\n1\n2\n9\n4\n",
        "T_edge_attributes.txt": "1.5\n" * 7,
    }
    graphs = read(tmp_path, TU | more).graphs
    assert graphs.edges.types[:, 0].tolist() == [3, 1, 3, 0, 1, 0, 2, 2, 4, 4]
    assert (graphs.nodes.values == [0.5, 1]).all() and (graphs.edges.values == 1.5).all()


@pytest.mark.parametrize(
    "files", [{"a.g6": ">>graph6<<Bw\nA?\n"}, {"a.csv": "id;Graph6\n1;Bw\n2;A?\n"}]
)
def test_graph6(files, tmp_path):
    graphs = read(tmp_path, files).graphs
    assert (graphs.node_starts.tolist(), graphs.neighbours.tolist()) == (
        [0, 3, 5],
        [1, 2, 0, 2, 0, 1],
    )


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.jsonl": JSONL[:-3]}, "a.jsonl, line 3: not one whole JSON"),
        ({"a.jsonl": JSONL.replace("[[1, 0]]", "[[1, 2]]")}, "line 3: an edge names the node 2"),
        ({"a.jsonl": JSONL.replace("[[1, 0]]", "[[1, 0.5]]")}, "line 3: each edge must have two"),
        (
            {"a.jsonl": JSONL.replace("[[1, 0]]", "[[1, 0, 1]]")},
            r"\(line 3\): each edge has 1 type",
        ),
        ({"a.jsonl": JSONL.replace("[2, 2]", "[2, 0.5]")}, "line 3: node types are texts or whole"),
        ({"a.jsonl": '{"nodes": 1, "edges": [], "node_values": [NaN]}'}, "line 1: .* finite"),
        ({"a.jsonl": '{"nodes": 2, "edges": [], "node_y": [1]}'}, "one for each of the 2 nodes"),
        ({"a.jsonl": '{"nodes": 99999999999, "edges": []}'}, "line 1: a graph has 0 to"),
        ({"a.jsonl": '{"edges": []}'}, "line 1: 'nodes' must"),
        ({"a.jsonl": "\n"}, "holds no graph"),
        ({"a.txt": GIN.replace("1 2 0 2", "1 2 0")}, "a.txt, line 4: a node's line"),
        ({"a.txt": GIN.replace("2 1 1", "2 1 2")}, "line 9: .* from 0 to 1"),
        ({"a.txt": GIN[:-4]}, "line 8: the file ends"),
        ({"a.txt": "3" + GIN[1:]}, "line 1: it says 3 graphs, but 2"),
        ({"a.g6": "Bw\nD?\n"}, "a.g6, line 2: .* too short"),
        ({"a.g6": "Bw\n:Fa@x^\n"}, "line 2: .* sparse6"),
        (TU | {"T_A.txt": "1, 2\n\n2, x\n"}, "T_A.txt, line 3: each line must have 2 whole"),
        (TU | {"T_A.txt": "1, 2\n0, 1\n"}, "line 2: nodes go from 1 to 7"),
        (TU | {"T_A.txt": "1, 2\n5, 6\n"}, "line 2: this edge joins two graphs"),
        (TU | {"T_graph_indicator.txt": "1\n2\n1\n"}, "indicator.txt, line 3"),
        (TU | {"T_node_labels.txt": "1\n"}, "has 1 lines for 7 nodes"),
        ({"a.txt": "", "b.txt": ""}, "is a folder, but has neither"),
    ],
)
def test_a_malformed_file_is_named_with_its_line(files, message, tmp_path):
    with pytest.raises(HopcutError, match=message):
        read(tmp_path, files)


@pytest.mark.parametrize(("tu", "gin"), [("PROTEINS", "PROTEINS"), ("IMDB-BINARY", "IMDBBINARY")])
def test_two_copies_of_a_public_set_agree(tu, gin):
    a, b = (open_data(shared(name), None).graphs for name in (f"tu/{tu}", f"tu_gin/{gin}"))
    assert_array_equal(a.node_starts, b.node_starts)
    assert_array_equal(np.sort(np.diff(a.edge_starts)), np.sort(np.diff(b.edge_starts)))


def test_fractions_among_tu_labels_are_no_classes(tmp_path):
    assert read(tmp_path, TU).y_is_class
    assert not read(tmp_path, TU | {"T_graph_labels.txt": "1.5\n-1\n"}).y_is_class


def test_a_graph_of_a_folder_is_named_by_its_file(tmp_path):
    found = read(tmp_path, {"train.jsonl": JSONL, "val.jsonl": JSONL})
    assert found.where(3).endswith("(line 3 of val.jsonl)")
