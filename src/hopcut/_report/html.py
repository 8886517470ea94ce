"""Pages that hold everything they show, and in which users' text stays text."""

import base64
import math
from typing import Any

import jinja2


def render(template: str, **values: Any) -> str:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("hopcut._report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"number": number, "image": _image}
    return pages.get_template(template).render(values)


def number(value: float | None, sign: str = "") -> str:
    if value is None or math.isnan(value):
        return "–"
    return format(value, f"{sign},.0f" if 1000 <= abs(value) < 1e9 else f"{sign}#.3g").rstrip(".")


def _image(svg: str) -> str:
    """As an image's address, where no script of its own could run."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
