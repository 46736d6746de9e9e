"""The data beside this module: the bank, the rubrics and the pages' templates."""

import tomllib
from pathlib import Path
from typing import Any

from btsvm._utils.pages import render

_HERE = Path(__file__).parent

LESSONS = sorted(path.stem for path in _HERE.glob("bank/*.toml"))
# Lesson → exercise → its points and rubric, in the notebook's order.
RUBRICS = tomllib.loads((_HERE / "rubrics.toml").read_text("utf-8"))


def bank(lesson: str) -> dict[str, Any]:
    """A lesson's `title` and its list of `question`s."""
    return tomllib.loads((_HERE / f"bank/{lesson}.toml").read_text("utf-8"))


def page(name: str, **values: Any) -> bytes:
    """A page of HTML, in which every value stays text."""
    # A notebook's JSON can hold half a surrogate pair, which no encoding takes.
    return render(f"_teaching/pages/{name}.html", **values).encode(errors="replace")
