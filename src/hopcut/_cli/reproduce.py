"""``hopcut reproduce``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import hopcut
from hopcut._cli.options import Assignments, Device, Json, Threads
from hopcut._cli.printing import print_json


def reproduce(
    name: Annotated[
        str | None, Argument(metavar="NAME", help="Without it, the recipes are listed.")
    ] = None,
    data_dir: Annotated[
        Path | None, Option(metavar="DIR", help="The data sets. Without it, they are downloaded.")
    ] = None,
    model: Annotated[
        list[str] | None, Option(metavar="NAME", help="Its rows alone, or hopcut's. Repeatable.")
    ] = None,
    only: Annotated[
        list[str] | None, Option(metavar="TASK", help="One data set or target. Repeatable.")
    ] = None,
    table: Annotated[str | None, Option(metavar="N", help="One of the paper's tables.")] = None,
    assignments: Assignments = None,
    epochs: Annotated[int | None, Option(metavar="N", help="With an annealed rate.")] = None,
    seeds: Annotated[int | None, Option(metavar="N", help="Repeat each row so often.")] = None,
    full: Annotated[bool, Option("--full", help="The published grid, seeds and epochs.")] = False,
    no_test: Annotated[
        bool, Option("--no-test", help="Score validation data alone, as when tuning.")
    ] = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", help="For each run's result; else in the cache."),
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Keep the work that is done.")] = False,
    threads: Threads = None,
    device: Device = "cpu",
    as_json: Json = False,
) -> None:
    """Run a published experiment, and print our figures beside the published ones."""
    from hopcut._io.cache import cache_folder
    from hopcut._reproduce import runner
    from hopcut._reproduce.request import Request
    from hopcut._reproduce.table import markdown
    from hopcut._settings.choices import merge_choices, parse_assignment

    chosen = merge_choices([("epochs", epochs), *map(parse_assignment, assignments or [])])
    if name is None:
        options = (
            data_dir,
            model,
            only,
            table,
            chosen,
            seeds,
            full,
            no_test,
            output,
            resume,
            threads,
        )
        if any(options) or device != "cpu":
            raise hopcut.HopcutError("without a recipe's name, only --json has an effect")
        _list_recipes(as_json)
        return
    request = Request(
        name.lower(), model or (), only or (), table, chosen, seeds, full, not no_test
    )
    folder = (output or cache_folder() / "results").expanduser()
    rows, failures = runner.reproduce(
        request, data_dir and data_dir.expanduser(), folder, resume, threads, device, True
    )
    notes = request.recipe.notes
    if as_json:
        print_json({"recipe": request.name, "rows": [r.model_dump() for r in rows], "notes": notes})
    else:
        print(markdown(rows), *notes, sep="\n")
    if failures:
        raise hopcut.HopcutError(
            f"{len(failures)} could not be run, the first because {failures[0]}"
        )


def _list_recipes(as_json: bool) -> None:
    from hopcut._reproduce.recipes import RECIPES
    from hopcut._reproduce.request import Request

    def runs(request: Request) -> int:
        return sum(len(t.grid) * (t.seeds if request.full else 1) for t in request.trials())

    recipes = [
        {
            "name": name, "summary": recipe.summary, "minutes": recipe.minutes,
            "runs": runs(Request(name)), "full_runs": runs(Request(name, full=True)),
        }
        for name, recipe in RECIPES.items()
    ]  # fmt: skip
    if as_json:
        print_json({"recipes": recipes})
        return
    line = "{name:<16}{minutes:>8}{runs:>6}{full_runs:>8}  {summary}"
    print(
        line.format(name="recipe", minutes="minutes", runs="runs", full_runs="--full", summary="")
    )
    print(*(line.format(**recipe) for recipe in recipes), sep="\n")
    print("\nMinutes are estimates for one core. With --full, each run is also far longer.")
