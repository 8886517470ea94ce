"""Ctrl-C."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import typer

log = logging.getLogger("hopcut")

RESUME = "to go on, repeat the command with --resume"


@contextmanager
def interruptible(advice: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # Compiled code and imports report an interruption as the cause of an error of their own.
        cause: BaseException | None = error
        while cause is not None and not isinstance(cause, KeyboardInterrupt):
            cause = cause.__cause__ or cause.__context__
        if cause is None:
            raise
        log.info("stopped; %s", advice)
        raise typer.Exit(130) from None
