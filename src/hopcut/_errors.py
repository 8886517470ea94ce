"""The one exception for mistakes that a user can put right."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager


class HopcutError(ValueError):
    """Bad input or settings. The message is one line that names the cause."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put ``place`` before the message of an error raised inside."""
    try:
        yield
    except HopcutError as error:
        raise HopcutError(f"{place}: {error}") from None


def unknown_name(what: str, name: str, known: Iterable[str]) -> HopcutError:
    """An error for a name that does not exist, with its near matches or else the choices."""
    choices = list(known)
    hint = near_matches(name, choices) or (f"; there is {listing(choices)}" if choices else "")
    return HopcutError(f"no {what} {name!r}{hint}")


def near_matches(name: str, known: Iterable[str]) -> str:
    """The end of a message that suggests similar names, or nothing."""
    spellings = {choice.casefold(): choice for choice in known}
    near = difflib.get_close_matches(name.casefold(), spellings)
    near += [key for key in spellings if name and name.casefold() in key and key not in near]
    return f"; did you mean {listing([spellings[key] for key in near], 'or')}?" if near else ""


def listing(names: Sequence[object], joiner: str = "and", most: int = 20) -> str:
    """``'a', 'b' and 'c'``, cut short after ``most`` names."""
    shown = [repr(name) for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most} more")
    return f" {joiner} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
