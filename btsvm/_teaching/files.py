"""The data beside this module: the bank, the rubrics and the pages' templates."""

import tomllib
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_HERE = Path(__file__).parent
_PAGES = Environment(
    loader=FileSystemLoader(_HERE / "pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)

LESSONS = sorted(path.stem for path in _HERE.glob("bank/*.toml"))
# Lesson → exercise → its points and rubric, in the notebook's order.
RUBRICS = tomllib.loads((_HERE / "rubrics.toml").read_text("utf-8"))


def bank(lesson: str) -> dict[str, Any]:
    """A lesson's `title` and its list of `question`s."""
    return tomllib.loads((_HERE / f"bank/{lesson}.toml").read_text("utf-8"))


def page(name: str, **values: Any) -> bytes:
    """A page of HTML, in which every value stays text."""
    # A notebook's JSON can hold half a surrogate pair, which no encoding takes.
    return _PAGES.get_template(f"{name}.html").render(values).encode(errors="replace")
