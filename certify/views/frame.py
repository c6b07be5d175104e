"""The frame and style that every page shares. A page is one file, and loads nothing."""

from typing import Any

import jinja2

from certify import __version__
from certify.views.display import safe


def render(template: str, **values: Any) -> str:
    """Fill a template that extends frame.html. Every value is escaped unless it is Markup."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("certify.views"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    lines = environment.get_template(template).render(version=__version__, **values).split("\n")
    return "\n".join(line if line.isprintable() else safe(line) for line in lines)
