"""``hopcut cache``."""

from typing import Annotated

from typer import Option

from hopcut._cli.options import Json
from hopcut._cli.printing import print_json


def cache(
    clear: Annotated[bool, Option("--clear", help="Delete all of them.")] = False,
    as_json: Json = False,
) -> None:
    """Show or clear the features that are kept of large training sets."""
    from hopcut._io.cache import cache_folder, cache_limit, cache_size, clear_cache

    if clear:
        clear_cache()
    folder, size, limit = cache_folder(), cache_size(), cache_limit()
    if as_json:
        print_json({"folder": str(folder), "bytes": size, "limit": int(limit)})
    else:
        print(f"{folder} holds {size / 1e9:.2f} GB of at most {limit / 1e9:g}")
