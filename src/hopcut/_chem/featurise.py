"""From molecules to all that a model reads of them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from rdkit import Chem

from hopcut._chem import fingerprints
from hopcut._chem.descriptors import descriptors
from hopcut._chem.features import molecule_graphs
from hopcut._chem.properties import PROPERTIES, atom_properties
from hopcut._graphs.arrays import Floats
from hopcut._graphs.graphs import Attributes, Graphs
from hopcut._graphs.profiles import Profiles
from hopcut._settings.molecules import MoleculeSettings


def featurise(molecules: Iterable[Chem.Mol], settings: MoleculeSettings) -> tuple[Graphs, Profiles]:
    """Molecules are consumed one by one, so they need not all be in memory."""
    plain, counted, numbers = bytearray(), bytearray(), bytearray()

    def noted() -> Iterator[Chem.Mol]:
        for molecule in molecules:
            counts = fingerprints.substructure_counts(molecule)
            plain.extend(fingerprints.plain_bits(counts))
            if settings.gaussian_process:
                counted.extend(fingerprints.count_bits(counts))
            if settings.gaussian_process or settings.atom_properties:
                numbers.extend(atom_properties(molecule).tobytes())
            yield molecule

    graphs = molecule_graphs(noted())
    types, properties = graphs.nodes.types, np.frombuffer(numbers).reshape(-1, len(PROPERTIES))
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
