"""A trial's input: features, labels, and whatever ties rows together."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse

from btsvm._utils.arrays import Indices
from btsvm._utils.labels import as_column, as_labels
from btsvm._utils.wording import listed


class Ties(NamedTuple):
    """Each row's group and its place in time, counted from 0, and what the user calls them."""

    groups: Indices | None = None
    time: Indices | None = None
    groups_name: str = "group"
    time_name: str = "time"

    def of(self, rows: Indices) -> "Ties":
        groups, time = (None if codes is None else codes[rows] for codes in self[:2])
        return self._replace(groups=groups, time=time)


def as_table(X: Any, y: ArrayLike) -> tuple[Any, NDArray[Any]]:
    """Features and labels whose rows are paired by position."""
    if issparse(X):
        raise ValueError("X is a sparse matrix. Make it an array first, with X.toarray().")
    if not isinstance(X, pd.DataFrame | np.ndarray) and np.asarray(X).dtype.kind == "U":
        X = np.asarray(X, dtype=object)  # Or one word in a row would turn its numbers into text.
    X, labels = X if isinstance(X, pd.DataFrame) else np.asarray(X), as_labels(y)
    if len(X) != len(labels):
        raise ValueError(f"X and y differ in length: {len(X)} and {len(labels)} rows.")
    if len(pd.unique(labels)) < 2:
        raise ValueError("y must hold at least 2 classes, not one class or none.")
    return X, labels


def take_ties(X: Any, groups: Any, time: Any) -> tuple[Any, Ties]:
    """Read `groups` and `time`. A column of X that either one names is no longer a feature."""
    found: dict[str, Any] = {}
    named = [
        given for given in (groups, time) if given is not None and pd.api.types.is_scalar(given)
    ]
    for argument, given, noun in [("groups", groups, "group"), ("time", time, "date")]:
        if given is None:
            continue
        if pd.api.types.is_scalar(given):
            if given not in (columns := list(getattr(X, "columns", []))):
                has = f"Its columns are {listed(columns, 20)}" if columns else "It is no DataFrame"
                raise ValueError(f"{argument} names {given!r}, which is no column of X. {has}.")
            given = X[given]
        if (name := getattr(given, "name", None)) is not None:
            found[f"{argument}_name"] = repr(str(name))
        values = as_column(given, argument, noun)
        if len(values) != len(X):
            raise ValueError(f"X and {argument} differ in length: {len(X)} and {len(values)} rows.")
        found[argument] = pd.factorize(values)[0] if argument == "groups" else _places(given)
    if named and (X := X.drop(columns=named)).empty:
        raise ValueError(f"X has no feature beside {listed(named)}.")
    return X, Ties(**found)


def _places(time: Any) -> Indices:
    times = time if isinstance(time, pd.Series) else pd.Series(np.ravel(time))
    if not (isinstance(times.dtype, pd.CategoricalDtype) and times.cat.ordered):
        times = times.astype(object)
        if any(isinstance(value, str) for value in times):
            # Sorted as text, 10 May comes before 9 April. Only one way to write a date is safe.
            dates = pd.to_datetime(times, format="ISO8601", errors="coerce", utc=True)
            if dates.isna().any():
                raise ValueError(
                    f"time holds the text {times[dates.isna()].iloc[0]!r}. Give numbers, dates "
                    "such as '2025-03-31', or the result of pandas.to_datetime."
                )
            times = dates
    places, in_order = pd.factorize(times, sort=True)
    if pd.api.types.is_numeric_dtype(numbers := in_order.infer_objects()):
        _refuse_packed_dates(numbers)
    return places


def _refuse_packed_dates(numbers: pd.Index) -> None:
    """As a number, 31012025 comes after 1022025, but as a date it comes before."""
    digits = numbers.astype(str).str.removesuffix(".0")
    for form, width in [("%d%m%Y", 8), ("%m%d%Y", 8), ("%m%Y", 6)]:
        dates = pd.to_datetime(digits.str.zfill(width), format=form, errors="coerce")
        if dates.year.isin(range(1900, 2100)).all() and not dates.is_monotonic_increasing:
            raise ValueError(
                f"time holds numbers such as {digits[-1]}, which look like dates with the year "
                "last, and those sort wrongly. Give dates such as '2025-03-31', or a count from 0."
            )
