"""Where a table came from. The reader notes it in `X.attrs`, which follows X through pandas."""

from typing import Any, TypedDict


class Origin(TypedDict, total=False):
    source: str  # The file's name.
    reading: str  # Differs whenever the picker's file or menus do.
    left_out: dict[str, str]  # Columns that could serve as "groups" or as "time".


def origin_of(X: Any) -> Origin:
    return getattr(X, "attrs", {}).get("btsvm", {})
