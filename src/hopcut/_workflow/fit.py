"""One whole ensemble on one split: its members, and then its calibration."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch

from hopcut._data import stored
from hopcut._data.study import Study
from hopcut._graphs.graphs import Graphs
from hopcut._model.description import Description
from hopcut._model.ensemble import Ensemble
from hopcut._settings.network import STRUCTURE
from hopcut._structure.structured import StructuredGraphs
from hopcut._structure.tanimoto import nearest_similarity
from hopcut._training.calibration import Calibration
from hopcut._training.forecast import Forecast
from hopcut._training.loss import Loss
from hopcut._training.problem import Problem
from hopcut._training.process_fit import fit_process
from hopcut._training.splits import TRAIN, VAL
from hopcut._training.targets import output_spans, standardise
from hopcut._workflow.run import Run


@dataclass(frozen=True)
class Fitted:
    ensemble: Ensemble
    forecast: Forecast
    """For all of the study's samples"""


def training_structure(graphs: Graphs, model: Description) -> StructuredGraphs:
    """A large set's comes from the cache."""
    structure = partial(model.structure, threads=torch.get_num_threads())
    if len(graphs) < stored.FEWEST_GRAPHS:
        return structure(graphs)
    shaping = [getattr(model.network, name) for name in STRUCTURE]
    key = model.network.architecture.family, shaping, model.nodes, model.edges
    return stored.stored_structure(graphs, structure, key)


def fit(study: Study, description: Description, run: Run) -> Fitted:
    samples, targets, settings = study.samples, description.targets, description.training
    train, val = study.labelled(TRAIN), study.labelled(VAL)
    labels = standardise(targets, study.weighted(settings.balance))
    data = training_structure(samples.graphs, description)
    loss = Loss(targets, settings.regression_loss)
    networks = run.networks(
        description, Problem(data, labels, loss, train, val, samples.node_level)
    )

    process = known = similarity = None
    if (profiles := samples.profiles) is not None:
        if description.molecules.gaussian_process:
            process = fit_process(profiles[train], targets, labels[train])
        known, similarity = profiles.fingerprints[train], np.ones(len(samples))
        others = np.setdiff1d(np.arange(len(samples)), train)
        similarity[others] = nearest_similarity(profiles.fingerprints[others], known)
    ensemble = Ensemble(description, networks, process, known)

    opinions = ensemble.opinions(samples, data, similarity)
    calibrations = tuple(
        Calibration.fit(target, opinions.take(val, span), labels[val, at])
        for at, (target, span) in enumerate(zip(targets, output_spans(targets), strict=True))
    )
    description = description.model_copy(update={"calibrations": calibrations})
    return Fitted(
        replace(ensemble, description=description), Forecast.of(targets, calibrations, opinions)
    )
