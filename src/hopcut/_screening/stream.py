"""A result page by page, in the input's order."""

import logging
from collections import deque
from collections.abc import Callable, Iterator

from hopcut._data.progress import progress_bar
from hopcut._io.table import Table
from hopcut._model.reading import Reading
from hopcut._screening.cluster import Cluster
from hopcut._screening.crew import Crew, local_crew
from hopcut._screening.export import Page
from hopcut._screening.job import Done, Job
from hopcut._training.hardware import thread_budget

log = logging.getLogger("hopcut")


def stream(
    job: Job, reading: Reading, threads: int | None, progress: bool, cluster: Cluster | None = None
) -> Iterator[Page]:
    """At least one page. Graphs come all at once."""
    if not job.ensemble.description.smiles_column:
        samples = reading.whole()
        with thread_budget(threads):
            result = job.rows(samples)
        yield Page(result, samples.table, None)
        return
    with (
        cluster.crew() if cluster else local_crew(job, threads, reading.pages) as crew,
        progress_bar(range(0), "predicting", "row", progress, total=reading.rows) as bar,
    ):
        for page in _in_order(crew, reading):
            yield page
            bar.update(len(page.table))


def _in_order(crew: Crew, reading: Reading) -> Iterator[Page]:
    waiting: deque[tuple[Callable[[], Done], Table, str]] = deque()

    def oldest() -> Page:
        wait, table, column = waiting.popleft()
        result, warnings = wait()
        for warning in warnings:
            log.warning("%s", warning)
        return Page(result, table, column)

    for table, column in reading.tables():
        waiting.append((crew.start(table, column), table, column))
        while len(waiting) > crew.ahead():
            yield oldest()
    while waiting:
        yield oldest()
