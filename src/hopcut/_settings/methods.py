"""The methods of ``distinguish``, each as the settings of a network of its kind."""

from collections.abc import Mapping
from typing import Any

from hopcut._errors import HopcutError, unknown_name
from hopcut._settings.choices import choose_settings
from hopcut._settings.network import STRUCTURE, NetworkSettings

METHODS = {
    "wl": "gin", "k-hop": "k-gin", "gine+": "k-gin+", "kp": "kp-gin", "sagnn": "sagin",
    "hopcut": "hopcut",
}  # fmt: skip
_NO_CAPS = dict.fromkeys(["max_paths", "max_peripheral_edges", "max_peripheral_pairs"], 2**31 - 1)


def method_settings(method: str, chosen: Mapping[str, Any]) -> NetworkSettings:
    """``peripheral_slots`` stays as it is: only the data says how many would be no cap."""
    if method not in METHODS:
        raise unknown_name("method", method, METHODS)
    for name in chosen:
        if name not in STRUCTURE:
            raise unknown_name("setting for distinguish", name, STRUCTURE)
    defaults = {"path_encoding": False} if method in {"k-hop", "gine+"} else {}
    try:
        settings = choose_settings({"model": METHODS[method], **defaults, **chosen}).network
    except HopcutError as error:
        raise HopcutError(str(error).replace(repr(METHODS[method]), repr(method))) from None
    return settings.model_copy(update={k: v for k, v in _NO_CAPS.items() if k not in chosen})
