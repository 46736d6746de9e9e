"""Self-checks for the exercises. The modules beside this one hold the answers."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from btsvm.exercises._leaky_tables import leaky_table
from btsvm.exercises._marking import NotTried, Off

__all__ = ["check", "leaky_table"]


def check(exercise: str, *answers: Any) -> None:
    """Say whether the answers to an exercise, such as ``"3.1"``, are right, and if not what is off.

    Examples
    --------
    >>> check("5.1", ...)
    Exercise 5.1: not tried yet.
    """
    mark = _marker(exercise)
    try:
        if any(answer is ... for answer in answers):
            raise NotTried
        mark(*[_watched(answer) if callable(answer) else answer for answer in answers])
    except NotTried:
        verdict = "not tried yet."
    except Off as off:
        verdict = f"✗ not right yet. {off}"
    except (TypeError, ValueError, IndexError, KeyError, AttributeError):
        verdict = "✗ not right yet. The answer does not have the form that the exercise asks for."
    else:
        verdict = "✓ right."
    print(f"Exercise {exercise}: {verdict}")


def _marker(exercise: str) -> Callable[..., None]:
    lesson, _, number = str(exercise).partition(".")
    module = "_background" if lesson == "S" else f"_lesson_{lesson:0>2}"
    try:
        return getattr(import_module(f"{__name__}.{module}"), f"exercise_{number}")
    except (ModuleNotFoundError, AttributeError):
        raise ValueError(f"There is no self-check for exercise {exercise!r}.") from None


def _watched(function: Callable[..., Any]) -> Callable[..., Any]:
    """The student's function, with its failures turned into feedback."""

    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            result = function(*args, **kwargs)
        except Exception as error:
            raise Off(f"Your function raised {type(error).__name__}: {error}") from error
        if result is ...:
            raise NotTried
        if result is None:
            raise Off("Your function returns nothing. Does it end with `return`?")
        return result

    return call
