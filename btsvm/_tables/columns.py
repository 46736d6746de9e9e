"""Turn columns of strings into features, and leave out those that are not features."""

import re
import unicodedata
from collections import defaultdict

import numpy as np
import pandas as pd

from btsvm._tables import numbers as _numbers
from btsvm._tables.numbers import is_gap, is_number
from btsvm._utils.wording import listed, named
from btsvm.progress import progress

MAX_CATEGORIES = 200

_ID_NAME = re.compile(r"(?i:(^|[\W_])(uu)?id$|^id[\W_])|[a-z]I[dD]$|(编号|序号|学号)$")
_COUNTER_NAME = re.compile(r"(.*[\W_])?n[or]\.?|#|index|number|row|unnamed: 0", re.IGNORECASE)
_DATE = re.compile(
    r"\d{4}[-/.年]\d\d?[-/.月]\d|\d\d?([-/.])\d\d?\1\d\d|\d\d?:\d\d"
    r"|\d\d?[- ][A-Za-z]{3,9}[- ]\d\d|[A-Za-z]{3,9} \d\d?,? \d{4}"
)


def features(
    table: pd.DataFrame, rows: pd.Index, decimal: str | None, separator: str, notes: list[str]
) -> pd.DataFrame:
    """Numbers where a column holds numbers, and text elsewhere, with NaN for what is missing."""
    n_dropped, table = len(table) - len(rows), table.loc[rows]
    remarks: dict[str, list[str]] = {name: [] for name in table}
    large = table.size > 500_000
    digits = {
        name: _digits(table[name], remarks[name])
        for name in progress(list(table), "Checking columns", show=large)
    }
    marks = {name: _numbers.decimal_marks(found.values()) for name, found in digits.items()}
    evident = {possible[0] for possible in marks.values() if len(possible) == 1}
    columns = {}
    for name, said in progress(remarks.items(), "Reading columns", show=large):
        if digits[name]:
            possible = [mark for mark in marks[name] if decimal in (None, mark)]
            mark = _decimal(name, list(digits[name].values()), possible, evident, separator, said)
            column = _as_numbers(table[name], digits[name], mark, said)
        else:
            column = _as_text(table[name], said)
        if reason := _why_not_a_feature(column, n_dropped + column.isna().sum()):
            said[:] = [f"left out, as {reason}"]
        else:
            said += _doubts(column)
            columns[name] = column
    alike = defaultdict(list)
    for name, said in remarks.items():
        for remark in said:
            alike[remark].append(name)
    for remark, names in alike.items():
        subject = "Column" if len(names) == 1 else "Each of the columns"
        notes.append(f"{subject} {listed(names, 20)}: {remark}.")
    return pd.DataFrame(columns)


def _digits(column: pd.Series, said: list[str]) -> dict[str, str]:
    """Each distinct number as typed, and without its unit. Empty for a column of text."""
    values = [cell for cell in column.unique() if not is_gap(cell)]
    words = [cell for cell in values if not is_number(cell)]
    if not words:
        return dict(zip(values, values, strict=True))
    split = {cell: _numbers.split_unit(cell) for cell in words}
    units = {unit for _, unit in split.values()}
    n_words, n_cells = column.isin(words).sum(), column.isin(values).sum()
    if len(words) == len(values):
        if len(units) == 1 and "" not in units:
            said.append(f"read as numbers, without the unit {listed(units)}")
            return {cell: number for cell, (number, _) in split.items()}
        if "" not in units:
            said.append(f"read as categories, as the numbers end in {listed(sorted(units))}")
        return {}
    # A few levels that all recur, such as 2, 4 and "more", are categories and no slip.
    levels = len(values) <= min(10, n_cells / 3) and column.value_counts()[words].min() > 1
    codes = len(words) > 10 and n_words > n_cells / 10
    if 2 * n_words <= n_cells and not (levels or codes):
        raise ValueError(
            f"Column {column.name!r} holds numbers, but also {listed(words)} "
            f"({named('row', column.index[column.isin(words)])}). Correct or empty those cells."
        )
    said.append(f"read as categories, as it mixes numbers with {listed(words, 3)}")
    return {}


def _decimal(
    name: str,
    numbers: list[str],
    possible: list[str],
    evident: set[str],
    separator: str,
    said: list[str],
) -> str:
    """Settle a column's decimal mark by its own numbers, or else by the other columns'."""
    if not possible:
        odd = [next((n for n in numbers if not _numbers.fits(n, mark)), "") for mark in ".,"]
        raise ValueError(
            f"Column {name!r} does not keep to the one decimal mark: {listed(filter(None, odd))}."
        )
    doubtful = next((number for number in numbers if re.search("[.,．，]", number)), None)
    if len(possible) == 1 or doubtful is None:
        return possible[0]
    has_point = "." in doubtful
    if has_point and "," not in evident and (evident or separator != ";"):
        return "."
    if not has_point and len(evident) != 1:
        raise ValueError(
            f"In column {name!r}, the comma of {doubtful!r} may mark decimals or thousands. "
            "Give decimal=',' for decimals, or decimal='.' for thousands."
        )
    mark = min(evident) if len(evident) == 1 else "."
    said.append(
        f"read {doubtful!r} as {_numbers.to_number(doubtful, mark):g}. If that is wrong, give "
        f"decimal={',' if mark == '.' else '.'!r}"
    )
    return mark


def _as_numbers(column: pd.Series, digits: dict[str, str], mark: str, said: list[str]) -> pd.Series:
    values = {cell: _numbers.to_number(number, mark) for cell, number in digits.items()}
    numbers = column.map(values.get).astype(float).replace([np.inf, -np.inf], np.nan)
    usual = _numbers.MISSING - _numbers.ERRORS
    if unusual := [cell for cell in column[numbers.isna()].unique() if cell not in usual]:
        said.append(f"read {listed(unusual)} as missing")
    if padded := [cell for cell in digits if cell[0] == "0" and cell.isdigit() and len(cell) > 1]:
        said.append(f"read as numbers, though {listed(padded[:1])} may be a code")
    whole = (numbers % 1 == 0).all() and numbers.abs().max() < 2**53
    return numbers.astype("int64") if whole else numbers


def _as_text(column: pd.Series, said: list[str]) -> pd.Series:
    values = set(column)
    if errors := sorted(values & _numbers.ERRORS):
        said.append(f"read {listed(errors)} as missing")
    missing = _numbers.MISSING if "+" in values else _numbers.MISSING | {"-"}
    cells = [np.nan if cell in missing else cell for cell in column]
    return pd.Series(cells, index=column.index, name=column.name)


def _why_not_a_feature(column: pd.Series, n_gaps: int) -> str | None:
    values, name = column.dropna(), str(column.name)
    if values.empty:
        return "it is empty"
    n_rows, n_values = len(values), values.nunique()
    is_text = not pd.api.types.is_numeric_dtype(values)
    if not is_text and (values % 1 != 0).any():
        return None
    if _ID_NAME.search(name):
        groups = "" if n_values == n_rows else ". It repeats, so rows may not be independent"
        return "its name marks it as an identifier" + groups
    if not is_text:
        counts_up = values.min() >= 0 and values.max() <= n_rows + n_gaps and n_gaps < n_rows
        counter = counts_up and n_rows >= (5 if values.is_monotonic_increasing else 10)
        if n_values == n_rows and (counter or _COUNTER_NAME.fullmatch(name)):
            return "it numbers the rows"
    elif values.head(1000).str.match(_DATE).mean() > 0.8:
        return "it holds dates or times. Turn them into numbers, such as an age, to use them"
    elif n_values >= max(5, 0.9 * n_rows):
        return "nearly every row has its own text, like a name or a remark"
    elif n_values > MAX_CATEGORIES:
        return f"it has more than {MAX_CATEGORIES} categories"
    return None


def _doubts(column: pd.Series) -> list[str]:
    values = column.dropna()
    if values.nunique() == 1:
        return ["kept, though it has only one value"]
    if not pd.api.types.is_numeric_dtype(values):
        return lookalikes(list(values.unique()))
    if values.min() in (-99, -999, -9999) and not values.between(values.min() + 1, -1).any():
        return [f"kept {values.min():g} as a number, though it may stand for a missing value"]
    if len(values) >= 10 and (values % 1 == 0).all() and (values.diff().iloc[1:] > 0).all():
        return ["kept, though it rises in every row. Drop it if it is only a serial number"]
    return []


def lookalikes(values: list[str]) -> list[str]:
    """A remark on each set of values that differ only in case, spacing or notation."""
    groups = defaultdict(list)
    for value in values:
        plain = "".join(unicodedata.normalize("NFKC", value).casefold().split()).rstrip(".")
        groups[_numbers.to_number(plain, ".") if _numbers.fits(plain, ".") else plain].append(value)
    return [
        f"kept {listed(group)} apart, though they look alike"
        for group in groups.values()
        if len(group) > 1
    ]
