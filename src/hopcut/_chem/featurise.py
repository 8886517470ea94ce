"""From molecules to all that a model reads of them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from rdkit import Chem

from hopcut._batches import in_batches
from hopcut._chem import fingerprints
from hopcut._chem.descriptors import descriptors
from hopcut._chem.features import CHUNK, molecule_graphs
from hopcut._chem.properties import PROPERTIES, atom_properties
from hopcut._graphs.arrays import Floats
from hopcut._graphs.graphs import Attributes, Graphs
from hopcut._graphs.profiles import Profiles
from hopcut._settings.molecules import MoleculeSettings


def featurise(molecules: Iterable[Chem.Mol], settings: MoleculeSettings) -> tuple[Graphs, Profiles]:
    """The molecules need not all be in memory."""
    numbers: list[Floats] = [np.empty((0, len(PROPERTIES)))]
    parts, plain, counted = [], bytearray(), bytearray()
    for chunk in in_batches(molecules, CHUNK):
        parts.append(molecule_graphs(chunk))
        counts = [*map(fingerprints.substructure_counts, chunk)]
        plain.extend(fingerprints.packed(counts, fingerprints.BITS, each_occurrence=False))
        if settings.gaussian_process:
            counted.extend(
                fingerprints.packed(counts, fingerprints.COUNT_BITS, each_occurrence=True)
            )
        if settings.gaussian_process or settings.atom_properties:
            numbers.append(atom_properties(chunk, parts[-1]))
    graphs, properties = Graphs.joined(parts), np.concatenate(numbers)
    types = graphs.nodes.types
    if settings.atom_properties:
        graphs = replace(graphs, nodes=Attributes.of(len(types), types, properties))
    nothing: Floats = np.empty((len(graphs), 0))
    bulk = detail = nothing
    if settings.gaussian_process:
        bulk, detail = descriptors(types, properties, graphs.node_starts)
    count_bytes = settings.gaussian_process * fingerprints.COUNT_BITS // 8
    return graphs, Profiles(
        np.frombuffer(plain, np.uint8).reshape(len(graphs), fingerprints.BITS // 8),
        np.frombuffer(counted, np.uint8).reshape(len(graphs), count_bytes),
        bulk,
        detail,
        nothing,
    )
