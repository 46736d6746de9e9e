"""What the marker runs inside a student's kernel."""

import os
import sys
from importlib import import_module
from typing import Any

from IPython import get_ipython
from IPython.display import JSON

from btsvm import exercises
from btsvm.exercises._judging import RIGHT, judge, marker

# What each function that is forbidden to an exercise has returned, and the parts of that.
_returned: dict[str, list[Any]] = {}


def prepare(rubrics: dict[str, Any]) -> None:
    """Load our checks before any of the student's code runs, and silence theirs."""
    for exercise, rubric in rubrics.items():
        marker(exercise)
        if "without" in rubric:
            _record(exercise, rubric["without"])
    exercises.check = lambda exercise, *answers: None
    # Nobody reads the output, and an endless loop could fill the memory with it.
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    # `exit()` would stop the kernel a moment later, and an innocent cell would get the blame.
    shell: Any = get_ipython()
    shell.unobserve_all("exit_now")
    shell.ask_exit = sys.exit


def _record(exercise: str, function: str) -> None:
    module, _, name = function.rpartition(".")
    original = getattr(import_module(module), name)

    def recorded(*args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        _returned.setdefault(exercise, []).extend([result, *result])
        return result

    setattr(import_module(module), name, recorded)


def verdict(exercise: str, names: list[str], namespace: dict[str, Any]) -> JSON:
    """Our check's verdict on the student's variables."""
    answers = [namespace.get(name, ...) for name in names]
    said = judge(exercise, answers)
    # Identity, since a student may well compare their own result with the helper's.
    if said == RIGHT and any(a is b for a in answers for b in _returned.get(exercise, [])):
        said = "✗ That is the helper's own result. The exercise asks you to do without it."
    return JSON({"verdict": said})
