"""Starting from a trained model's networks, for the same targets or for new ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from hopcut._errors import HopcutError, listing
from hopcut._graphs.vocabulary import Vocabulary
from hopcut._model.description import Description
from hopcut._model.ensemble import Ensemble
from hopcut._nn.network import Network
from hopcut._settings import defaults
from hopcut._settings.choices import Settings, choose_settings
from hopcut._training.probe import last_features, ridge_outputs
from hopcut._training.problem import Problem
from hopcut._training.targets import output_spans

FREE = ("dropout", "max_pairs", "max_work", "gaussian_process")
"""The settings of networks and molecules on which the weights' meaning does not depend"""


@dataclass(frozen=True)
class Start:
    ensemble: Ensemble
    digest: str

    def check(self, of_molecules: bool, extra_inputs: Sequence[str]) -> list[str]:
        """Refuse another kind of input. Returns the extra inputs, which need not be named again."""
        old = self.ensemble.description
        if of_molecules != bool(old.smiles_column):
            kind = "molecules" if old.smiles_column else "graphs"
            raise HopcutError(f"the model of --init is for {kind}, and so must the data be")
        named, own = ([*map(str.casefold, names)] for names in (extra_inputs, old.extra_inputs))
        if named and sorted(named) != sorted(own):
            reads = f"the extra inputs {listing(old.extra_inputs)}" if own else "no extra input"
            raise HopcutError(f"the model of --init reads {reads}, which cannot change")
        return list(old.extra_inputs)

    def chosen(self, chosen: Mapping[str, Any]) -> dict[str, Any]:
        return {"model": self.ensemble.description.network.model, **chosen}

    def settings(self, chosen: Mapping[str, Any], fallback: Mapping[str, Any]) -> Settings:
        old = self.ensemble.description
        own = {**dict(old.network), **dict(old.molecules), "ensemble": old.training.ensemble}
        own["gaussian_process"] &= fallback.get("gaussian_process", True)
        inherited = {**fallback, **own, "learning_rate": defaults.FINE_TUNING_RATE}
        new = choose_settings(chosen, inherited, bool(old.smiles_column))
        for name, value in [*new.network, *new.molecules]:
            if name not in FREE and value != own[name]:
                raise HopcutError(f"{name} cannot change: the model of --init has {own[name]}")
        return new

    def adapt(self, new: Description) -> Description:
        """With the old vocabularies, to which new types of node are added."""
        old = self.ensemble.description
        if new.node_level != old.node_level:
            level = "nodes" if old.node_level else "whole graphs"
            raise HopcutError(f"the model of --init predicts for {level}, which cannot change")
        for what, ours, theirs in (("node", new.nodes, old.nodes), ("edge", new.edges, old.edges)):
            if (len(ours.columns), ours.continuous) != (len(theirs.columns), theirs.continuous):
                raise HopcutError(f"the model of --init was trained with other {what} features")
        pairs = zip(old.nodes.columns, new.nodes.columns, strict=True)
        nodes = replace(old.nodes, columns=tuple(tuple(sorted({*a, *b})) for a, b in pairs))
        return new.model_copy(update={"nodes": nodes, "edges": old.edges, "init": self.digest})

    @torch.no_grad()
    def hand_over(self, network: Network, new: Description, problem: Problem, member: int) -> None:
        """Give ``network`` an old member's weights, and fit the outputs of new targets to them."""
        old, networks = self.ensemble.description, self.ensemble.networks
        source, output = networks[member % len(networks)], network.output_layer
        weights = network.state_dict(keep_vars=True)
        for name, tensor in source.state_dict().items():
            if name == "encoder.embedding.weight":
                weights[name].copy_(_grown(tensor, old.nodes, new.nodes))
            elif all(weights[name] is not own for own in output.parameters()):
                weights[name].copy_(tensor)
        features = cache(partial(last_features, network, problem))
        for at, (target, rows) in enumerate(
            zip(new.targets, output_spans(new.targets), strict=True)
        ):
            same = [known for known, before in enumerate(old.targets) if target.is_like(before)]
            if same:
                before, old_rows = old.targets[same[0]], output_spans(old.targets)[same[0]]
                weight = source.output_layer.weight[old_rows] * before.scale / target.scale
                bias = source.output_layer.bias[old_rows] * before.scale + before.mean
                bias = (bias - target.mean) / target.scale
            else:
                weight, bias = ridge_outputs(features(), target, problem.labels[problem.train, at])
            output.weight[rows].copy_(weight)
            output.bias[rows].copy_(bias)


def _grown(table: Tensor, old: Vocabulary, new: Vocabulary) -> Tensor:
    """A new type starts by adding nothing, as it did while it was unknown."""
    kept = np.concatenate([np.isin(b, a) for a, b in zip(old.columns, new.columns, strict=True)])
    grown = table.new_zeros(len(kept), table.shape[1])
    grown[torch.from_numpy(kept)] = table
    return grown
