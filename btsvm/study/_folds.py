"""Folds and fits that survive classes of one or two rows."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold

from btsvm._utils.labels import as_labels

Rows = NDArray[np.intp]


def as_table(X: Any, y: ArrayLike) -> tuple[Any, NDArray[Any]]:
    """Features and labels whose rows are paired by position."""
    X = X if isinstance(X, pd.DataFrame) else np.asarray(X)
    labels = as_labels(y)
    if len(X) != len(labels):
        raise ValueError(f"X and y differ in length: {len(X)} and {len(labels)} rows.")
    if len(pd.unique(labels)) < 2:
        raise ValueError("y must hold at least 2 classes, not one class or none.")
    return X, labels


def stratified_folds(
    y: NDArray[Any], n_splits: int, n_repeats: int, random_state: int | None
) -> list[tuple[Rows, Rows]]:
    """Training and test rows for each fold of each repeat."""
    codes = pd.factorize(y)[0]
    splitter = RepeatedStratifiedKFold if np.bincount(codes).max() >= n_splits else RepeatedKFold
    folds = splitter(n_splits=n_splits, n_repeats=n_repeats, random_state=random_state)
    with warnings.catch_warnings():
        # Such a class is missing from some test folds, which pooled scores allow for.
        warnings.filterwarnings("ignore", "The least populated class")
        return list(folds.split(codes, codes))


def predict_fold(model: Any, X: Any, y: NDArray[Any], train: Rows, test: Rows) -> NDArray[Any]:
    """What a fresh copy of the model, fitted to the training rows, says of the test rows."""
    if len(pd.unique(y[train])) == 1:
        # Most classifiers refuse to learn from one class, and there is only one answer.
        return np.repeat(y[train[:1]], len(test))
    return clone(model).fit(X.take(train, axis=0), y[train]).predict(X.take(test, axis=0))


def pool(answers: list[NDArray[Any]], folds: list[tuple[Rows, Rows]], n_rows: int) -> NDArray[Any]:
    """The folds' predictions put back in row order, one line for each repeat."""
    tested = np.concatenate([test for _, test in folds]).reshape(-1, n_rows)
    return np.take_along_axis(np.concatenate(answers).reshape(-1, n_rows), tested.argsort(), axis=1)
