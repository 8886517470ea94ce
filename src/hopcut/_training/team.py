"""The processes that train a network together. Without a process group, it is this one alone."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, distributed, nn

from hopcut._graphs.arrays import Ints
from hopcut._training.hardware import find_device

Value = TypeVar("Value")


def size() -> int:
    joined = distributed.is_available() and distributed.is_initialized()
    return distributed.get_world_size() if joined else 1


def rank() -> int:
    return distributed.get_rank() if size() > 1 else 0


@contextmanager
def joining(device: str) -> Iterator[str]:
    """Join the processes that torchrun started, if it did. Gives this process's own device."""
    if int(os.environ.get("WORLD_SIZE", 1)) < 2 or not distributed.is_torchelastic_launched():
        yield device
        return
    if device == "cuda":
        device = f"cuda:{os.environ['LOCAL_RANK']}"
    if on_gpu := find_device(device).type == "cuda":
        torch.cuda.set_device(device)
    # The others wait while the first writes the report, for longer than torch would allow.
    distributed.init_process_group("nccl" if on_gpu else "gloo", timeout=timedelta(hours=6))
    try:
        yield device
    finally:
        distributed.destroy_process_group()


def together(network: nn.Module) -> nn.Module:
    """The network, with its gradients averaged over the processes."""
    if size() == 1:
        return network
    # A share without a bond leaves some parameters out.
    return nn.parallel.DistributedDataParallel(network, find_unused_parameters=True)


def share(graphs: Ints) -> Ints:
    """This process's run of them, which may be empty."""
    return np.array_split(graphs, size())[rank()]


def gathered(value: Value) -> list[Value]:
    """Each process's value, by rank."""
    values: list[Any] = [value] * size()
    if size() > 1:
        distributed.all_gather_object(values, value)
    return values


def from_leader(compute: Callable[[], Value]) -> Value:
    """What the first process computes. If it fails, all do."""
    if size() == 1:
        return compute()
    outcome: list[Any] = [None, None]
    if not rank():
        try:
            outcome[0] = compute()
        except (ValueError, OSError) as error:
            outcome[1] = error
    distributed.broadcast_object_list(outcome)
    if outcome[1]:
        raise outcome[1]
    value: Value = outcome[0]
    return value


def follow_leader(tensors: Iterator[Tensor]) -> None:
    for tensor in tensors if size() > 1 else ():
        distributed.broadcast(tensor, 0)
