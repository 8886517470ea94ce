"""A user's Dask cluster, with a job sent to it."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

import safetensors.torch
import torch

from hopcut._errors import HopcutError
from hopcut._model.description import Description
from hopcut._model.ensemble import Ensemble
from hopcut._screening.crew import Crew
from hopcut._screening.job import Job
from hopcut._training.hardware import find_device

Result = TypeVar("Result")


class Cluster:
    def __init__(self, client: Any, job: Job) -> None:
        ensemble = job.ensemble
        weights, device = safetensors.torch.save(ensemble.tensors()), ensemble.networks[0].device
        # A task and not scattered data, which the scheduler could not make again if a worker died.
        self._client = client
        self._job = client.submit(
            _unpack, ensemble.description.model_dump_json(), weights, str(device), job.embed
        )

    @contextmanager
    def crew(self) -> Iterator[Crew]:
        yield Crew(
            lambda table, column: self._submit(Job.page, table, column).result,
            lambda: 2 * sum(self._client.nthreads().values()) + 1,
        )

    def each(
        self, work: Callable[..., Result], arguments: Sequence[tuple[Any, ...]]
    ) -> Iterator[Result]:
        """``work(job, *each)`` for each of the arguments, in the order in which they end."""
        from distributed import as_completed

        futures = [self._submit(work, *each) for each in arguments]
        for future in as_completed(futures, loop=self._client.loop):
            yield future.result()

    def _submit(self, work: Callable[..., Any], *arguments: Any) -> Any:
        return self._client.submit(_on_one_thread, work, self._job, *arguments, pure=False)


@contextmanager
def connect(scheduler: Any, job: Job) -> Iterator[Cluster | None]:
    """``scheduler`` is an address, a ``Client``, which stays open, or ``None`` for no cluster."""
    if scheduler is None:
        yield None
        return
    try:
        import distributed
    except ImportError:
        raise HopcutError("a scheduler needs Dask: pip install 'hopcut[dask]'") from None
    with ExitStack() as opened:
        # A cluster's workers may be threads of this process.
        opened.callback(torch.set_num_threads, torch.get_num_threads())
        client = scheduler
        if isinstance(scheduler, str):
            try:
                client = opened.enter_context(distributed.Client(scheduler, set_as_default=False))
            except (OSError, ValueError) as error:
                raise HopcutError(f"no Dask scheduler answers at {scheduler!r}: {error}") from None
        try:
            yield Cluster(client, job)
        except distributed.KilledWorker:
            raise HopcutError(
                "several of the cluster's workers died on the same rows; give them more memory"
            ) from None
        except CancelledError:
            raise HopcutError("the Dask scheduler was lost, or cancelled the work") from None


def _unpack(description: str, weights: bytes, device: str, embed: bool) -> Job:
    model = Description.model_validate_json(description)
    return Job(
        Ensemble.of_tensors(model, safetensors.torch.load(weights), find_device(device)), embed
    )


def _on_one_thread(work: Callable[..., Result], *arguments: Any) -> Result:
    """Dask gives each task one core."""
    torch.set_num_threads(1)
    return work(*arguments)
