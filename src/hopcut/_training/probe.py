"""A trained network's first guess at a new target."""

import numpy as np
import torch

from hopcut._nn.network import Network
from hopcut._training.inference import network_embeddings
from hopcut._training.labels import Labels
from hopcut._training.problem import Problem
from hopcut._training.targets import Target

RIDGE = 1.0
"""On features scaled to a mean variance of 1"""
CLASS_LOGIT = 2.0


@torch.no_grad()
def last_features(network: Network, problem: Problem) -> torch.Tensor:
    """What the output layer reads, for the training samples."""
    vectors = network_embeddings(network, problem.data)[problem.train].to(network.device)
    return torch.as_tensor(network.head[:-1](vectors)).double().cpu()


def ridge_outputs(
    features: torch.Tensor, target: Target, labels: Labels
) -> tuple[torch.Tensor, torch.Tensor]:
    """The weights and biases of one target's outputs, by ridge regression.

    From random ones, the first steps would undo what the network has learned (Kumar et al. 2022).
    """
    x, y = features[torch.from_numpy(labels.known)], labels.tempered[labels.known, None]
    if target.task != "regression":
        classes = np.arange(len(target.classes))[-target.outputs :]
        y = np.where(y == classes, CLASS_LOGIT, -CLASS_LOGIT)
    centre, mean = x.mean(0), torch.from_numpy(y.mean(0))
    gram = (x - centre).T @ (x - centre)
    penalty = RIDGE * float(gram.diagonal().mean()) / len(x) or 1.0
    gram.diagonal().add_(penalty)
    weights = torch.linalg.solve(gram, (x - centre).T @ torch.from_numpy(y))
    return weights.T, mean - centre @ weights
