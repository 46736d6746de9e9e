"""Folds that imitate the rows a model will meet: more of the same, new groups, or later ones."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import model_selection
from sklearn.utils import check_random_state

from btsvm._utils.arrays import Array, Indices
from btsvm.study._table import Ties

Folds = list[tuple[Indices, Indices]]


def most_folds(ties: Ties, n_rows: int) -> int:
    """The most folds that these rows can make."""
    if ties.groups is not None:
        return len(np.unique(ties.groups))
    return n_rows if ties.time is None else len(np.unique(ties.time)) - 1


def make_folds(y: NDArray[Any], ties: Ties, n_splits: int, n_repeats: int, seed: Any) -> Folds:
    """Training and test rows for each fold of each repeat."""
    if ties.groups is not None and ties.time is not None:
        raise ValueError(
            "Give groups or time, not both: groups if the model will meet new groups, and time if "
            "it will meet the same ones later. For folds that do both, add a cv of your own."
        )
    if n_splits > (most := most_folds(ties, len(y))):
        limit = f"the {most} {'rows' if ties.groups is None else 'groups'}"
        if ties.time is not None:
            limit = f"{most}, one less than the {most + 1} different times"
        raise ValueError(f"n_splits must be at most {limit}, not {n_splits}.")
    if ties.time is not None:
        times = np.unique(ties.time)
        return [
            (_among(ties.time, times[past]), _among(ties.time, times[following]))
            for past, following in model_selection.TimeSeriesSplit(n_splits).split(times)
        ]
    codes = pd.factorize(y)[0]
    with warnings.catch_warnings():
        # Such a class is missing from some test folds, which the verdict allows for.
        warnings.filterwarnings("ignore", "The least populated class")
        if ties.groups is not None:
            return _by_group(codes, ties.groups, n_splits, n_repeats, check_random_state(seed))
        splitter = model_selection.RepeatedStratifiedKFold
        if np.bincount(codes).max() < n_splits:
            splitter = model_selection.RepeatedKFold
        folds = splitter(n_splits=n_splits, n_repeats=n_repeats, random_state=seed)
        return list(folds.split(codes, codes))


def _among(values: Indices, wanted: Indices) -> Indices:
    return np.flatnonzero(np.isin(values, wanted))


def _by_group(codes: Indices, groups: Indices, n_splits: int, n_repeats: int, rng: Any) -> Folds:
    repeats = {}
    for _ in range(n_repeats):
        folds = []
        # Renaming the groups shuffles them. Before scikit-learn 1.8, shuffle=True spoils strata.
        renamed = rng.permutation(groups.max() + 1)[groups]
        if np.bincount(codes).max() >= n_splits:
            folds = list(
                model_selection.StratifiedGroupKFold(n_splits).split(codes, codes, renamed)
            )
        if not folds or not all(len(test) for _, test in folds):
            folds = list(model_selection.GroupKFold(n_splits).split(codes, codes, renamed))
        # A repeat that deals the groups as an earlier one did is no new evidence.
        repeats[frozenset(test.tobytes() for _, test in folds)] = folds
    return [fold for folds in repeats.values() for fold in folds]


def given_folds(cv: Any, X: Any, y: NDArray[Any], ties: Ties) -> Folds:
    """The folds of the user's `cv`, once they are seen to respect `ties`."""
    rows, splitter = np.arange(len(y)), model_selection.check_cv(cv, y, classifier=True)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The groups parameter is ignored|The least populated")
        splits = list(splitter.split(X, y, ties.groups))
    try:
        folds = [(rows[np.asarray(train)], rows[np.asarray(test)]) for train, test in splits]
    except (IndexError, TypeError, ValueError):
        folds = []
    if len(folds) < 2 or not all(side.ndim == 1 and side.size for fold in folds for side in fold):
        raise ValueError(
            f"cv must give at least 2 folds, each a pair (train, test) of positions among the "
            f"{len(y):,} rows, with neither side empty."
        )
    for number, (train, test) in enumerate(folds):
        if np.isin(test, train).any():
            raise ValueError(f"Fold {number} of cv tests on rows that it trains on.")
        if ties.groups is not None and np.isin(ties.groups[test], ties.groups[train]).any():
            raise ValueError(
                f"Fold {number} of cv has a group on both sides. Leave cv out, or use a splitter "
                "that reads groups, such as GroupKFold."
            )
        if ties.time is not None and ties.time[train].max() >= ties.time[test].min():
            raise ValueError(
                f"Fold {number} of cv trains on rows no earlier than some that it tests. Leave cv "
                "out, and the folds will follow time."
            )
    n_different = len({tuple(np.sort(side).tobytes() for side in fold) for fold in folds})
    if 2 * n_different <= len(folds):
        raise ValueError(
            f"Only {n_different} of the {len(folds)} folds of cv differ, and the copies would "
            "pass for new evidence. Give each fold once, or each repeat a seed of its own."
        )
    return folds


def go_forward(folds: Folds) -> bool:
    return all(train.max() < test.min() for train, test in folds)


def mean_sizes(folds: Folds) -> Array:
    """How many rows a fold trains on, and how many it tests."""
    return np.mean([(len(train), len(test)) for train, test in folds], axis=0)


def repeat_numbers(folds: Folds, n_rows: int) -> Indices:
    """The repeat that each fold belongs to. A new one starts when a row is tested again."""
    numbers, number, last_tested = [], 0, np.full(n_rows, -1)
    for _, test in folds:
        number += (last_tested[test] == number).any()
        last_tested[test] = number
        numbers.append(number)
    return np.array(numbers, dtype=np.intp)


def describe(folds: Folds, y: NDArray[Any], ties: Ties) -> str:
    """What kind of folds these are, judged by the rows that they hold."""
    n_repeats = repeat_numbers(folds, len(y))[-1] + 1
    times_tested = np.bincount(np.concatenate([test for _, test in folds]), minlength=len(y))
    is_whole = (times_tested == n_repeats).all() and not len(folds) % n_repeats
    count = f"{n_repeats}×{len(folds) // n_repeats}" if is_whole else f"{len(folds)}"
    rules = []
    if ties.groups is not None:
        n_groups = len(np.unique(ties.groups))
        rules.append(f"keep the rows of each {ties.groups_name} together ({n_groups:,} groups)")
    if ties.time is not None or go_forward(folds):
        order = "row order" if ties.time is None else ties.time_name
        rules.append(f"go forward in {order}, each training on earlier rows than it tests")
    if rules:
        return f"{count} folds that {' and '.join(rules)}"
    codes = pd.factorize(y)[0]
    classes = [np.bincount(codes[test], minlength=codes.max() + 1) for _, test in folds]
    is_even = np.ptp(classes, axis=0).max() <= 1
    is_even &= max(len(test) for _, test in folds) > 1
    return f"{count} {'stratified folds' if is_whole and is_even else 'folds'}"
