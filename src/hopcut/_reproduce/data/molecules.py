"""ZINC, QM9, OGB's molecules and two of MoleculeNet's sets."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from rdkit import Chem, rdBase

from hopcut._chem.features import ATOM_COLUMNS, molecule_graphs
from hopcut._chem.identity import scaffold
from hopcut._errors import HopcutError
from hopcut._graphs.arrays import Floats
from hopcut._graphs.graphs import Attributes, Graphs
from hopcut._reproduce.data.dataset import Dataset
from hopcut._reproduce.data.public import ogb_dataset, pyg_dataset, pyg_graphs
from hopcut._reproduce.data.sources import Sources, numbers, parts_of
from hopcut._training.splits import PARTS, TEST, TRAIN, VAL, split_groups, split_strata

QM9_TARGETS = (
    "mu", "alpha", "homo", "lumo", "gap", "r2", "zpve", "u0", "u298", "h298", "g298", "cv",
)  # fmt: skip
_QM9_ENERGIES = [2, 3, 4, 6, 7, 8, 9, 10]
EV_PER_HARTREE = 27.211386246
_ALL_BUT_VALENCE = Chem.SanitizeFlags.SANITIZE_ALL ^ Chem.SanitizeFlags.SANITIZE_PROPERTIES


def zinc(sources: Sources, subset: bool = True) -> Dataset:
    if subset and sources.folder:
        found = sources.graphs("zinc12k")
        values = numbers(found.per_graph, ["y"], found.source)
        return Dataset.of_columns(found.graphs, values, ["y"], "regression", parts_of(found))
    root = sources.downloads / "ZINC"
    if sources.folder:
        for part in PARTS:  # Were one missing, PyG would delete the others and download them all.
            root, _ = (sources.path(f"ZINC/raw/{part}.{x}").parents[1] for x in ("pickle", "index"))
    sets = [list(pyg_dataset("ZINC", root, subset=subset, split=part)) for part in PARTS]
    items, parts = [d for each in sets for d in each], np.repeat(range(3), list(map(len, sets)))
    values = np.array([float(item.y) for item in items])
    return Dataset.of_columns(pyg_graphs(items), values, ["y"], "regression", parts)


def qm9(sources: Sources, hydrogen_nodes: bool) -> Dataset:
    """Atoms carry their element, hydrogens, hybridisation and aromaticity, and bonds their type."""
    if sources.folder:
        table = sources.molecules("qm9/qm9.csv.gz")
        smiles, values = table.cells("smiles"), numbers(table.frame, QM9_TARGETS, table.source)
    else:
        items = list(pyg_dataset("QM9", sources.downloads / "QM9"))
        smiles = [item.smiles for item in items]
        values = np.array([item.y[0, : len(QM9_TARGETS)].tolist() for item in items])
        values[:, _QM9_ENERGIES] /= EV_PER_HARTREE
    graphs = molecule_graphs(Chem.AddHs(m) if hydrogen_nodes else m for m in map(_parse, smiles))
    columns = [ATOM_COLUMNS.index(x) for x in ("element", "hydrogens", "hybridisation", "aromatic")]
    atoms, bonds = graphs.nodes.types[:, columns], graphs.edges.types[:, :1]
    atoms[:, 1] += np.bincount(
        graphs.targets[atoms[graphs.neighbours, 0] == 1], minlength=len(atoms)
    )
    nodes, edges = (Attributes.of(len(types), types) for types in (atoms, bonds))
    parts = split_strata(np.zeros(len(graphs)), 0)
    graphs = replace(graphs, nodes=nodes, edges=edges)
    return Dataset.of_columns(graphs, values, QM9_TARGETS, "regression", parts)


def molhiv(sources: Sources) -> Dataset:
    if not sources.folder:
        return ogb_dataset("ogbg-molhiv", sources.downloads)
    table = sources.molecules("molhiv/HIV.csv.gz")
    parts = np.full(len(table), TRAIN)
    for part, name in ((VAL, "valid"), (TEST, "test")):
        rows = sources.positions(f"molhiv/scaffold_{name}.txt", len(table))
        if (parts[rows] != TRAIN).any():
            raise HopcutError("MolHIV's validation and test rows overlap")
        parts[rows] = part
    graphs = _as_in_ogb(map(_parse, table.cells("smiles")))
    values = numbers(table.frame, ["HIV_active"], table.source)
    return Dataset.of_columns(graphs, values, ["HIV_active"], "binary", parts)


def molpcba(sources: Sources) -> Dataset:
    for name in ("RELEASE_v1.txt", "raw/edge.csv.gz") if sources.folder else ():
        sources.path(f"ogbg_molpcba/{name}")
    return ogb_dataset("ogbg-molpcba", sources.folder or sources.downloads)


def moleculenet(sources: Sources, name: str) -> Dataset:
    """All binary tasks of MUV or ToxCast, on hopcut's scaffold split."""
    if sources.folder:
        file = {"MUV": "muv", "ToxCast": "toxcast_data"}[name]
        table = sources.molecules(f"moleculenet/{file}.csv.gz")
        names = [column for column in table.names if column not in {"smiles", "mol_id"}]
        return _many_tasks(
            table.cells("smiles"), numbers(table.frame, names, table.source, with_gaps=True)
        )
    items = list(pyg_dataset("MoleculeNet", sources.downloads, name=name))
    return _many_tasks([d.smiles for d in items], np.concatenate([d.y.numpy() for d in items]))


def _many_tasks(smiles: Sequence[str], values: Floats) -> Dataset:
    rows, keys = [], []

    def readable() -> Iterable[Chem.Mol]:
        for row, text in enumerate(smiles):
            with rdBase.BlockLogs():
                molecule = Chem.MolFromSmiles(text)
            if molecule and molecule.GetNumAtoms() and not np.isnan(values[row]).all():
                rows.append(row)
                keys.append(scaffold(molecule))
                yield molecule

    graphs, names = _as_in_ogb(readable()), [f"task {at}" for at in range(values.shape[1])]
    parts = split_groups(keys, np.ones(len(keys), bool), 0)
    return Dataset.of_columns(graphs, values[rows], names, "binary", parts)


def _as_in_ogb(molecules: Iterable[Chem.Mol]) -> Graphs:
    """OGB tells an atom whether it is in a ring, but not the ring's size."""
    graphs = molecule_graphs(molecules)
    rings = graphs.nodes.types[:, ATOM_COLUMNS.index("smallest ring")]
    rings.clip(max=1, out=rings)
    return graphs


def _parse(smiles: str) -> Chem.Mol:
    """A benchmark keeps the few molecules whose valences today's RDKit refuses."""
    with rdBase.BlockLogs():
        if (molecule := Chem.MolFromSmiles(smiles)) is not None:
            return molecule
        if (molecule := Chem.MolFromSmiles(smiles, sanitize=False)) is None:
            raise HopcutError(f"the benchmark's SMILES {smiles!r} is unreadable")
        molecule.UpdatePropertyCache(strict=False)
        Chem.SanitizeMol(molecule, _ALL_BUT_VALENCE, catchErrors=True)
        molecule = Chem.RemoveHs(molecule, sanitize=False)
        molecule.UpdatePropertyCache(strict=False)
        Chem.GetSymmSSSR(molecule)
        return molecule
