"""Names and values, quoted in a message."""

from collections.abc import Iterable


def listed(values: Iterable[object], most: int = 5) -> str:
    """The first few values, and how many more there are."""
    shown = [repr(_short(value)) if isinstance(value, str) else str(value) for value in values]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def named(noun: str, values: Iterable[object]) -> str:
    """As in "row 4" or "rows 4, 9"."""
    values = list(values)
    return f"{noun}{'s' * (len(values) > 1)} {listed(values)}"


def _short(text: str) -> str:
    return text if len(text) <= 60 else text[:59] + "…"
