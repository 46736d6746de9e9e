"""One verdict on an exercise's answers, for the student's `check` and for the marker."""

import inspect
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from btsvm.exercises._marking import NotTried, Off

RIGHT = "✓ right."

# The packages that would do an exercise's work for the student.
_FORBIDDEN = dict.fromkeys(["1.2", "2.2", "3.2", "4.2", "11.2"], frozenset({"btsvm", "sklearn"}))
# Arguments that come from an earlier cell, and so are no sign of an attempt.
_SUPPLIED = {"on_validation", "on_test", "scores"}


def marker(exercise: str) -> Callable[..., None]:
    """The function that raises `Off` at a wrong answer to the exercise."""
    lesson, _, number = exercise.partition(".")
    module = "_background" if lesson == "S" else f"_lesson_{lesson:0>2}"
    try:
        return getattr(import_module(f"btsvm.exercises.{module}"), f"exercise_{number}")
    except (ModuleNotFoundError, AttributeError):
        raise ValueError(f"There is no self-check for exercise {exercise!r}.") from None


def judge(exercise: str, answers: Sequence[Any]) -> str:
    """`RIGHT`, or else what is missing or off."""
    mark = marker(exercise)
    named = dict(zip(inspect.signature(mark).parameters, answers, strict=False))
    blank = [name for name, answer in named.items() if answer is ...]
    if blank and set(named) <= {*blank, *_SUPPLIED}:
        return "not tried yet."
    try:
        mark(*[_watched(answer, exercise) if callable(answer) else answer for answer in answers])
    except Off as off:
        return f"✗ not right yet. {off}"
    except Exception as error:
        if blank:
            return f"partly done. Still to fill in: {', '.join(blank)}."
        if isinstance(error, NotTried):
            return "not tried yet."
        return "✗ not right yet. The answer does not have the form that the exercise asks for."
    return RIGHT


def _watched(function: Callable[..., Any], exercise: str) -> Callable[..., Any]:
    """The student's function, with its failures and its short cuts turned into feedback."""
    used = set()

    def note_call(frame: Any, event: str, _: Any) -> None:
        if event == "call":
            used.add(frame.f_globals.get("__name__", "").partition(".")[0])

    def call(*args: Any, **kwargs: Any) -> Any:
        profiler = sys.getprofile()
        if exercise in _FORBIDDEN:
            # Seeing the calls as they happen finds a helper under any name, or inside a wrapper.
            sys.setprofile(note_call)
        try:
            result = function(*args, **kwargs)
            result = list(result) if inspect.isgenerator(result) else result
        except Exception as error:
            raise Off(f"Your function raised {type(error).__name__}: {error}") from error
        finally:
            sys.setprofile(profiler)
        if banned := used & _FORBIDDEN.get(exercise, set()):
            raise Off(f"Your function lets {min(banned)} do the work. Write it out yourself.")
        if result is ...:
            raise NotTried
        if result is None:
            raise Off("Your function returns nothing. Does it end with `return`?")
        return result

    return call
