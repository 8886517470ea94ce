"""The ``hopcut`` command: its subcommands, and how messages and errors reach the user."""

import gc
import logging
import sys
from collections.abc import Callable
from typing import Annotated

import typer

import hopcut
from hopcut._cli.cache import cache
from hopcut._cli.distinguish import distinguish
from hopcut._cli.interruption import RESUME, interruptible
from hopcut._cli.predict import embed, evaluate, explain, predict
from hopcut._cli.reproduce import reproduce
from hopcut._cli.train import demo, train

app = typer.Typer(
    rich_markup_mode=None,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_UNWRITTEN = "no unfinished file was left, and a folder of shards goes on where it stopped"
_COMMANDS: dict[Callable[..., None], str] = {
    demo: "to go on, repeat the command without --overwrite",
    train: RESUME,
    predict: _UNWRITTEN,
    evaluate: "nothing was changed",
    embed: _UNWRITTEN,
    explain: "nothing was changed",
    distinguish: "nothing was changed",
    reproduce: RESUME,
    cache: "repeat the command to finish",
}
for command, advice in _COMMANDS.items():
    app.command()(interruptible(advice)(command))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"hopcut {hopcut.__version__}")
        raise typer.Exit


@app.callback()
def _hopcut(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Graph neural networks that see rings, symmetry and substructure."""


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        erase_bar = "\r\033[K" * sys.stderr.isatty()
        print(erase_bar + prefix + record.getMessage(), file=sys.stderr)


def run() -> None:
    """``main`` in a process of its own. Python's collector would search all that torch imports
    again and again, and once more on the way out.
    """
    gc.set_threshold(100_000)
    try:
        main()
    finally:
        if "triton" not in sys.modules:  # It would list its frozen objects as leaks.
            gc.freeze()


def main(arguments: list[str] | None = None) -> None:
    log, handler = logging.getLogger("hopcut"), _Messages()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        app(arguments, prog_name="hopcut")
    except hopcut.HopcutError as error:
        sys.exit(f"error: {error}")
    except MemoryError:
        sys.exit("error: there is not enough memory for this data with these settings")
    except OSError as error:
        sys.exit(
            f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}"
        )
    finally:
        log.removeHandler(handler)
