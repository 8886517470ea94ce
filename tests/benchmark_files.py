"""Tiny data sets in the real layouts of the benchmarks, and of PyG's and OGB's downloads."""

import json
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import torch
from rdkit import Chem

from hopcut._reproduce.data.expressiveness import BREC_FILES, SUBSTRUCTURES, substructure_counts
from hopcut._reproduce.data.molecules import QM9_TARGETS
from hopcut._reproduce.data.tu import NAMES
from hopcut._training.splits import PARTS
from tests.graphs import rook, shrikhande
from tests.tables import sample_table

SMILES = sample_table().smiles.tolist()
ROWS = len(SMILES)
PART_OF_ROW = np.repeat(PARTS, [ROWS - 32, 16, 16])
FLAGS = np.arange(ROWS) % 2
GRAPHS = [nx.from_numpy_array(Chem.GetAdjacencyMatrix(Chem.MolFromSmiles(s))) for s in SMILES]
TRIANGLES_AND_RING = [nx.disjoint_union(*[nx.cycle_graph(3)] * 2), nx.cycle_graph(6)]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write_csv(path, table, header=True):
    path.parent.mkdir(parents=True, exist_ok=True)
    pd.DataFrame(table).to_csv(path, index=False, header=header)


def lines(items):
    return "".join(f"{item}\n" for item in items)


def graph6(graph):
    return (
        nx.to_graph6_bytes(nx.convert_node_labels_to_integers(graph), header=False).decode().strip()
    )


def gin_text(graphs):
    found = [len(graphs)]
    for number, graph in enumerate(graphs):
        found.append(f"{len(graph)} {number % 2}")
        found += [f"0 {len(graph[v])} {' '.join(map(str, graph[v]))}" for v in graph]
    return lines(found)


def tu_files(folder, name):
    edges = nx.disjoint_union_all(GRAPHS).to_directed().edges
    owners = np.repeat(np.arange(ROWS), [*map(len, GRAPHS)])
    write(folder / f"{name}_A.txt", lines(f"{u + 1}, {v + 1}" for u, v in edges))
    write(folder / f"{name}_graph_indicator.txt", lines(owners + 1))
    write(folder / f"{name}_graph_labels.txt", lines(2 * FLAGS - 1))
    write(folder / f"{name}_node_labels.txt", lines(np.arange(len(owners)) % 3))


def pyg_zinc(root):
    for part in PARTS:
        molecules = [
            {
                "atom_type": torch.tensor([degree for _, degree in graph.degree]),
                "bond_type": torch.tensor(nx.to_numpy_array(graph)).to(torch.int8),
                "logP_SA_cycle_normalized": torch.tensor([len(graph) / 10]),
            }
            for graph, own in zip(GRAPHS, PART_OF_ROW, strict=True)
            if own == part
        ]
        write(root / "ZINC" / "raw" / f"{part}.index", "0,2,4,6,")
        (root / "ZINC" / "raw" / f"{part}.pickle").write_bytes(pickle.dumps(molecules))


def pyg_qm9(root):
    """Every label is 1, in QM9's own units."""
    molecules = [Chem.AddHs(Chem.MolFromSmiles(s)) for s in SMILES if not set(s) & set("sl")]
    write(root / "QM9/raw/gdb9.sdf", "".join(Chem.MolToMolBlock(m) + "$$$$\n" for m in molecules))
    write(root / "QM9/raw/gdb9.sdf.csv", lines(["header", *["gdb" + ",1" * 19] * len(molecules)]))
    write(root / "QM9/raw/uncharacterized.txt", "\n" * 10)


def ogb_files(root, name, tasks):
    folder, edges = root / name, [edge for graph in GRAPHS for edge in graph.edges]
    degrees = [degree for graph in GRAPHS for _, degree in graph.degree]
    labels = np.tile(FLAGS[:, None], tasks).astype(float)
    labels[::3, 1:] = np.nan
    files = {
        "raw/edge": edges,
        "raw/edge-feat": np.zeros((len(edges), 3), int),
        "raw/node-feat": np.tile(np.c_[degrees], 9),
        "raw/num-node-list": [*map(len, GRAPHS)],
        "raw/num-edge-list": [len(graph.edges) for graph in GRAPHS],
        "raw/graph-label": labels,
    }
    for part, own in zip(PARTS, ("train", "valid", "test"), strict=True):
        files[f"split/scaffold/{own}"] = np.flatnonzero(part == PART_OF_ROW)
    for file, table in files.items():
        write_csv(folder / f"{file}.csv.gz", table, header=False)
    write(folder / "RELEASE_v1.txt", "")
    (folder / "processed").mkdir()


def assays(tasks):
    return {f"assay{at}": [1, 0, None, 0, 1][at % 2 :][:4] * (ROWS // 4) for at in range(tasks)}


def data_dir(root):
    folder = root / "expressiveness"
    write(folder / "EXP.txt", gin_text(TRIANGLES_AND_RING * 20))
    write(folder / "sr251256.g6", lines(map(graph6, [rook(), shrikhande()])))
    pairs = {"basic": TRIANGLES_AND_RING}
    for name in (name for names in BREC_FILES.values() for name in names):
        pair = pairs.get(name, [nx.cycle_graph(4)] * 2)
        write(folder / "brec" / f"{name}.g6", lines(map(graph6, pair)))
    drawn = [nx.gnm_random_graph(7, 11, seed) for seed in range(ROWS)]
    counts = pd.DataFrame(map(substructure_counts, drawn), columns=SUBSTRUCTURES)
    table = counts.assign(graph6=[*map(graph6, drawn)], split=PART_OF_ROW)
    write_csv(folder / "substructure_counting.csv", table)

    for in_tu, in_gin in NAMES.values():
        tu_files(root / "tu" / in_tu, in_tu)
        write(root / "tu_gin" / in_gin / f"{in_gin}.txt", gin_text(GRAPHS))
        for fold, test in enumerate(np.array_split(np.arange(ROWS), 10), start=1):
            write(root / "tu_gin" / in_gin / "10fold_idx" / f"test_idx-{fold}.txt", lines(test))

    for part in PARTS:
        records = [
            {"atoms": [0] * len(g), "edges": [[*e, 1] for e in g.edges], "y": len(g) / 10}
            for g, own in zip(GRAPHS, PART_OF_ROW, strict=True)
            if own == part
        ]
        write(root / "zinc12k" / f"{part}.jsonl", lines(map(json.dumps, records)))
    # The last has more bonds than RDKit allows, as seven of the real file's have.
    hiv = {"smiles": [*SMILES[:-1], "C[Al](C)(C)(C)(C)[H]"], "HIV_active": FLAGS}
    write_csv(root / "molhiv" / "HIV.csv.gz", hiv)
    for part, name in (("val", "valid"), ("test", "test")):
        write(root / "molhiv" / f"scaffold_{name}.txt", lines(np.flatnonzero(part == PART_OF_ROW)))
    sizes = {name: [*map(len, GRAPHS)] for name in QM9_TARGETS}
    write_csv(root / "qm9" / "qm9.csv.gz", {"mol_id": range(ROWS), "smiles": SMILES, **sizes})
    for name in ("muv", "toxcast_data"):
        write_csv(root / "moleculenet" / f"{name}.csv.gz", {"smiles": SMILES, **assays(5)})
    pyg_zinc(root)
    ogb_files(root, "ogbg_molpcba", 128)
    return root
