"""Feedback that says what is off without giving the answer."""

from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any


class NotTried(Exception):
    """The answer is still the placeholder."""


class Off(Exception):
    """The answer is wrong, in the way that the message says."""


def expect(
    what: str,
    given: Any,
    right: float,
    *,
    within: float = 0.001,
    slips: Iterable[tuple[float, str]] = (),
) -> None:
    """Require a number. Each slip pairs a likely wrong value with the advice it deserves."""
    if given is ...:
        raise NotTried
    if not isinstance(given, Real) or given != given:
        raise Off(f"{what} should be one number.")
    given = float(given)
    if abs(given - right) <= within:
        return
    for value, advice in slips:
        if abs(given - value) <= within:
            raise Off(advice)
    if given == round(float(right), 2):
        raise Off(f"{what} is rounded too far to tell. Give three decimals or more.")
    if 0 < abs(right) <= 1 and abs(given / 100 - right) <= min(within, abs(right) / 10):
        raise Off(f"{what} looks like a percentage. Give it as a fraction of 1.")
    raise Off(f"{what} is too {'high' if given > right else 'low'}.")


def expect_ends(
    what: str, given: Any, right: Any, slips: Sequence[tuple[Any, str]], within: float = 0.001
) -> None:
    """As `expect`, for both ends of an interval. "low" or "high" fills the {} in `what`."""
    slips = [*slips, (right[::-1], "The ends are the wrong way round.")]
    for end, name in enumerate(["low", "high"]):
        likely = [(ends[end], advice) for ends, advice in slips]
        expect(what.format(name), given[end], right[end], within=within, slips=likely)


def expect_choice(what: str, given: Any, right: str, advice: dict[str, str]) -> None:
    """Require one of several words. `advice` holds every other choice, with why it is wrong."""
    if given is ...:
        raise NotTried
    word = str(given).strip().lower()
    if word != right:
        choices = ", ".join(map(repr, sorted({right, *advice})))
        raise Off(advice.get(word, f"{what} should be one of {choices}."))
