"""HTML from the templates that lie beside each part's code."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from btsvm._utils.wording import joined, listed

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parents[1]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
_TEMPLATES.filters |= {"joined": joined, "listed": listed}


def render(template: str, **values: Any) -> str:
    """Fill in a template, such as "verdict/report.html". Every value stays text."""
    page = _TEMPLATES.get_template(template).render(values)
    # Attributes stand in double quotes, so a quoted name can stay searchable in the file.
    return page.replace("&#39;", "'")
