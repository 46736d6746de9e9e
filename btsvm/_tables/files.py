"""What every kind of file shares: its limits, and the form of its rows and columns."""

import datetime
import math
import re
import unicodedata
from collections.abc import Iterable

import pandas as pd

MAX_BYTES, MAX_COLUMNS = 100_000_000, 2000

# A row's number in the file, and its cells.
Row = tuple[int, list[str]]

# A column is one string, with END after each cell. A string for each cell would take ten times
# the memory, and a pattern checks a whole column far faster than it checks its cells in turn.
END = "\0"


def packed(cells: Iterable[str]) -> str:
    return END.join([*cells, ""])


def unpacked(column: str, rows: pd.Index, name: str) -> pd.Series:
    return pd.Series(column.split(END)[:-1], index=rows, name=name, dtype=object)


class Refusal(ValueError):
    """A fault that is already put in the user's terms, as a library's is not."""


def check_size(n_bytes: int, what: str = "The file") -> None:
    if n_bytes > MAX_BYTES:
        raise Refusal(
            f"{what} has {math.ceil(n_bytes / 1e5) / 10:,g} MB, and the limit is "
            f"{MAX_BYTES / 1e6:g} MB. Save a sample of its rows."
        )


def check_width(n_columns: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise ValueError(f"The table has {n_columns:,} columns, and the limit is {MAX_COLUMNS:,}.")


def tidy(cells: list[str]) -> list[str]:
    """The cells without padding, and with one spelling for each accented letter."""
    if any(cells[MAX_COLUMNS:]):
        check_width(len(cells))
    if (line := "".join(cells)).isascii() and END not in line:
        return list(map(str.strip, cells))
    return [
        unicodedata.normalize("NFC", cell).replace(END, "").strip("\u200b\ufeff").strip()
        for cell in cells
    ]


def as_text(value: object) -> str:
    """A stored value as it would be typed."""
    if isinstance(value, float):
        text = repr(value)
        # A fourth decimal keeps a stored 1.234 from ever passing for 1234.
        if text[-4:-3] == "." and re.fullmatch(r"-?[1-9]\d{0,2}\.\d+", text):
            return text + "0"
        return text.removesuffix(".0")
    if isinstance(value, bool):
        return str(value).upper()
    if type(value) is datetime.date:
        return f"{value} 00:00:00"  # like the cells beside it that have a time of day
    return "" if value is None else str(value)
