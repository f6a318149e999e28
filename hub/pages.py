"""HTML pages, from the templates in hub/templates. Every value is escaped."""

import json
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hub.status import is_solved

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def write_page(folder: Path, template: str, **values: Any) -> Path:
    """As the folder's index.html."""
    path = folder / "index.html"
    path.write_text(render(template, **values), encoding="utf-8", errors="replace")
    return path


@cache
def _environment() -> "Environment":
    # Here, so that a server starts without it.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("hub"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "json": partial(json.dumps, ensure_ascii=False),
        "g": "{:g}".format,
        "is_solved": is_solved,
    }
    return environment
