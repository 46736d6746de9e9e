"""What a model says of one fold's test rows."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from btsvm._utils.arrays import Array, Indices


class Answer(NamedTuple):
    """Labels and, where the model has them, rows × sorted classes of each kind of score."""

    labels: NDArray[Any]
    predict_proba: Array | None = None
    decision_function: Array | None = None


def answer(
    model: Any, X: Any, y: NDArray[Any], train: Indices, test: Indices, scores: bool = True
) -> Answer:
    """Fit a fresh copy of the model to the training rows, and ask it about the test rows."""
    classes, seen = np.unique(y), np.unique(y[train])
    if len(seen) == 1:
        # Most classifiers refuse to learn from one class, and there is only one answer.
        certain = np.tile(classes == seen[0], (len(test), 1)).astype(float)
        return Answer(np.repeat(seen, len(test)), certain)
    fitted, rows = clone(model).fit(X.take(train, axis=0), y[train]), X.take(test, axis=0)
    found = {"labels": np.ravel(fitted.predict(rows))}
    for method in Answer._fields[1:] if scores else ():
        with suppress(AttributeError, NotImplementedError):
            values = np.asarray(getattr(fitted, method)(rows), dtype=float)
            if values.ndim == 1:
                values = np.column_stack([(method == "predict_proba") - values, values])
            by_pair = method == "decision_function" and len(seen) > 2 and _scores_pairs(fitted)
            order = getattr(fitted, "classes_", seen)
            if values.shape[1] == len(seen) and set(order) == set(seen) and not by_pair:
                found[method] = np.zeros((len(test), len(classes)))
                found[method][:, np.searchsorted(classes, order)] = values
    return Answer(**found)


def _scores_pairs(model: Any) -> bool:
    """One-vs-one margins have a column for each pair of classes, which for three looks right."""
    settings = model.get_params().items()
    return any(name.endswith("decision_function_shape") and to == "ovo" for name, to in settings)
