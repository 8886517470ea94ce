"""Each atom's and each fragment's contribution to a prediction."""

from collections.abc import Iterator, Sequence

import numpy as np
from rdkit import Chem

from hopcut._chem.descriptors import atom_shares, atom_terms, without_atoms
from hopcut._chem.fingerprints import share_among_atoms
from hopcut._chem.properties import atom_properties
from hopcut._chem.standard import standard_molecule
from hopcut._data.samples import Samples
from hopcut._errors import HopcutError, unknown_name
from hopcut._graphs.arrays import Floats
from hopcut._model.description import Description
from hopcut._model.ensemble import Ensemble
from hopcut._report.explanations import Explanation
from hopcut._structure.cut import find_blocks
from hopcut._training.attribution import node_contributions
from hopcut._training.process import GaussianProcess
from hopcut._training.targets import output_spans

MAX_EXPLANATIONS = 1000


def chosen_targets(description: Description, names: Sequence[str], rows: int) -> list[int]:
    """The positions of the targets to explain, if that can be done for so many rows."""
    if not description.smiles_column:
        raise HopcutError("explain draws molecules, but the model is for graphs")
    if description.network.pooling == "attention":
        raise HopcutError("with pooling=attention, a prediction is no sum of the atoms' parts")
    known = [target.name for target in description.targets]
    folded = [name.casefold() for name in known]
    for name in names:
        if name.casefold() not in folded:
            raise HopcutError(f"the model has {unknown_name('target', name, known)}")
    chosen = [(known.index(n) if n in known else folded.index(n.casefold())) for n in names]
    chosen = list(dict.fromkeys(chosen or range(len(known))))
    if rows * len(chosen) > MAX_EXPLANATIONS:
        fewer = " or choose with --target" if len(chosen) > 1 else ""
        raise HopcutError(
            f"a page holds {MAX_EXPLANATIONS:,} explanations, not {rows * len(chosen):,}; "
            f"give fewer molecules{fewer}"
        )
    return chosen


def explain(ensemble: Ensemble, samples: Samples, chosen: Sequence[int]) -> list[Explanation]:
    """For each row of the table, one explanation for each of the chosen targets."""
    table, smiles = samples.table, samples.table.cells(str(samples.smiles_column))
    found = {(e.row, e.target): e for e in _explanations(ensemble, samples, chosen)}
    names = [ensemble.description.targets[at].name for at in chosen]
    return [
        found.get((row, name)) or Explanation(row, title, smiles[row], name, samples.errors[row])
        for row, title in enumerate(table.titles())
        for name in names
    ]


def _explanations(
    ensemble: Ensemble, samples: Samples, chosen: Sequence[int]
) -> Iterator[Explanation]:
    model, graphs, data = ensemble.description, samples.graphs, ensemble.structure(samples)
    smiles, titles = samples.cells(str(samples.smiles_column)), samples.table.titles()
    molecules = [standard_molecule(text, model.molecules) for text in smiles]
    blocks = find_blocks(graphs, model.network.cut_blocks, "all")
    opinions = ensemble.opinions(samples, data, ensemble.similarity(samples))
    for at in chosen:
        target, fitted, span = (
            model.targets[at],
            model.calibrations[at],
            output_spans(model.targets)[at],
        )
        own = opinions.take(slice(None), span)
        outputs, margins = fitted.outputs(own), fitted.half_widths(own) * target.scale
        predicted, likeliest = target.decode(outputs), outputs.argmax(1)
        by_networks = {
            k: np.mean([node_contributions(n, data, span.start + k) for n in ensemble.networks], 0)
            for k in set(likeliest.tolist())
        }
        for sample, (molecule, k) in enumerate(zip(molecules, likeliest.tolist(), strict=True)):
            atoms = slice(*graphs.node_starts[sample : sample + 2])
            parts = by_networks[k][atoms] * (1 - fitted.share)
            if ensemble.process:
                by_process = _by_process(
                    ensemble.process, samples, sample, molecule, span.start + k
                )
                parts = parts + fitted.share * by_process
            row = int(samples.rows[sample])
            similarity = None if own.similarity is None else float(own.similarity[sample])
            total = outputs[sample, k] * target.scale + target.mean
            yield (
                Explanation(row, titles[row], smiles[sample], target.name)
                .with_prediction(target, predicted[sample], margins[sample], similarity)
                .with_parts(molecule, total, parts * fitted.gain * target.scale, blocks[atoms])
            )


def _by_process(
    process: GaussianProcess, samples: Samples, sample: int, molecule: Chem.Mol, output: int
) -> Floats:
    assert samples.profiles is not None
    graph = samples.graphs.take(samples.graphs.select(np.array([sample])))
    types = graph.nodes.types
    bulk, detail = atom_shares(atom_terms(types, atom_properties([molecule], graph)), len(types))
    known = process.likeness.known
    start = without_atoms(known.bulk.mean(0), known.detail.mean(0))
    one = samples.profiles[sample : sample + 1]
    per_bit, per_bulk, per_detail = process.credits(one, output, start)
    parts: Floats = share_among_atoms(molecule, per_bit)
    parts += (bulk - start[0] / len(types)) @ per_bulk
    parts += (detail - start[1] / len(types)) @ per_detail
    return parts
