"""``hopcut distinguish``."""

from typing import Annotated, Any

from typer import Option

import hopcut
from hopcut._cli.options import (
    Assignments,
    Data,
    Json,
    Sheet,
    SmilesColumn,
    Targets,
    Tasks,
    Threads,
)
from hopcut._cli.printing import print_json, print_scores

SHOWN = 10


def distinguish(
    data: Data,
    method: Annotated[
        str, Option(metavar="NAME", help="wl, k-hop, gine+, kp, sagnn or hopcut.")
    ] = "hopcut",
    hops: Annotated[int | None, Option(metavar="K", help="4 if not given.")] = None,
    kernel: Annotated[str | None, Option(metavar="NAME", help="spd (the default) or gd.")] = None,
    layers: Annotated[
        int | None, Option(metavar="N", help="Rounds of refinement; without it, as many as help.")
    ] = None,
    assignments: Assignments = None,
    pairs: Annotated[bool, Option("--pairs", help="Consecutive graphs form pairs.")] = False,
    nodes: Annotated[bool, Option("--nodes", help="Class nodes instead of graphs.")] = False,
    target: Targets = None,
    task: Tasks = None,
    smiles_column: SmilesColumn = None,
    sheet: Sheet = None,
    ring_perception: Annotated[
        bool, Option("--ring-perception", help="Tell atoms their rings, as train does.")
    ] = False,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Find which graphs or molecules a kind of network can tell apart, without training."""
    from hopcut._settings.choices import parse_assignment
    from hopcut._workflow.distinguish import Method, compare_pairs, survey

    choices = [("hops", hops), ("kernel", kernel), *map(parse_assignment, assignments or [])]
    chosen = Method.choose(method.lower(), choices, layers, ring_perception)
    if not pairs:
        result = survey(
            data, chosen, target or (), task or (), nodes, smiles_column, sheet, threads
        )
    elif nodes or target or task:
        raise hopcut.HopcutError("--nodes, --target and --task would have no effect with --pairs")
    else:
        result = compare_pairs(data, chosen, smiles_column, sheet, threads)
    (print_json if as_json else _print_pairs if pairs else _print_classes)(result)


def _print_pairs(result: dict[str, Any]) -> None:
    print(f"{result['distinguished']} of {result['pairs']} pairs are told apart")
    if missed := result["not_distinguished"]:
        print(f"not told apart, counting from 0: {_some(missed)}")


def _print_classes(result: dict[str, Any]) -> None:
    nodes = f"{result['nodes']} nodes of " if "nodes" in result else ""
    print(f"{nodes}{result['graphs']} graphs fall into {result['classes']} class(es)")
    if collisions := result.get("collisions"):
        print(f"{len(collisions)} class(es) hold different inputs, counting from 0:")
        for members in collisions[:SHOWN]:
            print("  " + _some([" ".join(map(str, member.values())) for member in members]))
        if len(collisions) > SHOWN:
            print("  ... --json lists them all")
    print_scores(result.get("forced_error", {}), "forced error  ")


def _some(items: list[Any]) -> str:
    more = f" and {len(items) - SHOWN} more" if len(items) > SHOWN else ""
    return ", ".join(map(str, items[:SHOWN])) + more
