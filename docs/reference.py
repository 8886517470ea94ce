"""Write docs/reference.md from the code. A test compares the two, and so pins the interface."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

import hopcut
import hopcut.nn
import hopcut.transforms
from hopcut._cli.main import app

PAGE = Path(__file__).with_suffix(".md")
INTRODUCTION = """\
# Reference

This page and [the settings](settings.md) are the whole public interface. What a release lists here
keeps working in later ones. `python docs/reference.py` writes the page.
"""


def commands() -> Iterator[str]:
    for name, command in typer.main.get_command(app).commands.items():
        arguments = [p.metavar for p in command.params if p.param_type_name == "argument"]
        yield f"### `{' '.join(['hopcut', name, *arguments])}`\n\n{command.help}\n"
        yield "| | |\n|---|---|"
        for part in command.params:
            is_option = part.param_type_name == "option"
            spelling = " ".join(filter(None, [", ".join(part.opts) * is_option, part.metavar]))
            if part.help:
                yield f"| `{spelling}` | {part.help} |"
        yield ""


def described(name: str, thing: Any, heading: str) -> Iterator[str]:
    yield f"{heading} `{name}`\n"
    if callable(thing) and thing not in {hopcut.HopcutError, hopcut.Model}:
        signature = inspect.signature(thing.__init__ if inspect.isclass(thing) else thing)
        bare = [
            p.replace(annotation=p.empty) for n, p in signature.parameters.items() if n != "self"
        ]
        yield f"`{name.rpartition('.')[2]}{inspect.Signature(bare)}`\n"
    if thing.__doc__:
        yield inspect.cleandoc(thing.__doc__).replace("``", "`").replace("](", r"]\(") + "\n"


def library() -> Iterator[str]:
    for module in (hopcut, hopcut.transforms, hopcut.nn):
        for name in module.__all__:
            thing = getattr(module, name)
            yield from described(f"{module.__name__}.{name}", thing, "###")
            own = [kind for kind in getattr(thing, "__mro__", ()) if "hopcut" in kind.__module__]
            members = {k: v for kind in reversed(own) for k, v in vars(kind).items()}
            for key, member in members.items():
                is_ours = "hopcut" in getattr(member, "__module__", "hopcut")
                if key[0] != "_" and is_ours and isinstance(member, property | type(library)):
                    yield from described(f"{name}.{key}", member, "####")


def page() -> str:
    return "\n".join([INTRODUCTION, "## Command line\n", *commands(), "## Python\n", *library()])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
