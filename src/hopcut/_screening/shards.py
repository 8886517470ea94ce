"""A folder of files in, and a folder with a result for each out. A rerun skips what is done."""

import json
import logging
import uuid
from dataclasses import dataclass
from pathlib import Path

from hopcut._data.progress import progress_bar
from hopcut._errors import HopcutError, listing
from hopcut._io import parquet
from hopcut._io.atomic import write_atomically
from hopcut._io.delimited import SMI_SUFFIXES
from hopcut._io.files import format_suffix
from hopcut._model.reading import Reading
from hopcut._screening.cluster import Cluster
from hopcut._screening.export import export
from hopcut._screening.job import Job, held_warnings
from hopcut._screening.stream import stream

log = logging.getLogger("hopcut")

SUFFIXES = {".csv", ".tsv", ".sdf"} | SMI_SUFFIXES | parquet.SUFFIXES
# Readers of Parquet folders pass over names that start with an underscore or a dot.
MANIFEST, SUCCESS, UNFINISHED = "_hopcut.json", "_SUCCESS", ".unfinished-"
SHOWN_WARNINGS = 5


@dataclass(frozen=True)
class Outcome:
    name: str
    warnings: list[str]
    error: str = ""


def screen_shards(
    job: Job,
    identity: str,
    source: Path,
    target: Path,
    smiles_column: str | None,
    threads: int | None,
    progress: bool,
    cluster: Cluster | None,
) -> None:
    source, target = source.resolve(), target.resolve()
    shards = [p for p in sorted(source.iterdir()) if format_suffix(p) in SUFFIXES]
    if not (shards := [p for p in shards if p.is_file() and p.name[0] not in "._"]):
        raise HopcutError(f"{source} holds no {listing(sorted(SUFFIXES), 'or')} file")
    run = {"model": identity, "embed": job.embed, "input": str(source), "column": smiles_column}
    _claim(target, run)
    todo = [shard for shard in shards if not _is_newer(target / shard.name, shard)]
    log.info("%d of %d shards are to do", len(todo), len(shards))
    (target / SUCCESS).unlink(missing_ok=True)
    work = [(shard, target, smiles_column, 1 if cluster else threads) for shard in todo]
    outcomes = cluster.each(_screen, work) if cluster else (_screen(job, *each) for each in work)
    failed = []
    for outcome in progress_bar(outcomes, "screening", "shard", progress, total=len(todo)):
        for warning in outcome.warnings:
            log.warning("%s", warning)
        if outcome.error:
            log.warning("%s", outcome.error)
            failed.append(outcome.name)
    for left in target.glob(f"*{UNFINISHED}*"):
        left.unlink(missing_ok=True)
    if failed:
        raise HopcutError(f"{listing(sorted(failed))} failed; a rerun does no other shard again")
    write_atomically(target / SUCCESS, "")
    log.info("the results are in %s", target)


def _claim(target: Path, run: dict[str, object]) -> None:
    """Results of two models must never lie side by side."""
    text = json.dumps(run, indent=1) + "\n"
    if target.is_file() or format_suffix(target) in SUFFIXES - parquet.SUFFIXES:
        raise HopcutError(f"{target}: a folder of shards needs a folder for its results")
    if (target / MANIFEST).is_file():
        if (target / MANIFEST).read_bytes() != text.encode():
            raise HopcutError(f"{target} holds the results of another model, input or command")
    elif target.is_dir() and any(target.iterdir()):
        raise HopcutError(f"{target} is not empty; choose a new folder for the results")
    target.mkdir(parents=True, exist_ok=True)
    write_atomically(target / MANIFEST, text)


def _is_newer(result: Path, shard: Path) -> bool:
    return result.is_file() and result.stat().st_mtime_ns >= shard.stat().st_mtime_ns


def _screen(
    job: Job, shard: Path, target: Path, column: str | None, threads: int | None
) -> Outcome:
    # A name of its own, since a worker that was given up for dead may still be writing.
    unfinished = target / f"{UNFINISHED}{uuid.uuid4().hex}-{shard.name}"
    with held_warnings() as warnings:
        try:
            reading = Reading(job.ensemble.description, shard, column, None)
            export(stream(job, reading, threads, progress=False), unfinished)
        except HopcutError as error:
            return Outcome(shard.name, [], str(error))
    unfinished.replace(target / shard.name)
    if (more := len(warnings) - SHOWN_WARNINGS) > 0:
        warnings[SHOWN_WARNINGS:] = [f"{shard} has {more:,} more warnings"]
    return Outcome(shard.name, warnings)
