"""An inner search that keeps its default unless the training rows give a reason to leave it."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from btsvm.study._folds import as_table, pool, predict_fold, stratified_folds

# From this many rows on, three inner folds measure well enough and cost half as much as five.
_MANY_ROWS = 1000


class Candidate(NamedTuple):
    """One setting for a `CautiousSearch` to try.

    Attributes
    ----------
    model : classifier
        What is fitted to all the training rows if this candidate is chosen.
    stand_in : classifier, optional
        A cheaper model that is scored in its place, such as one tree for an ensemble.
    max_rows : float
        With more training rows than this, the candidate is left out.
    """

    model: Any
    stand_in: Any = None
    max_rows: float = math.inf


class CautiousSearch(ClassifierMixin, BaseEstimator):
    """Choose among candidates by inner cross-validation, favouring the first.

    On a small table the best inner score is mostly luck. So each challenger is compared with the
    default row by row, as in McNemar's test. If it alone is right on w rows and the default alone
    on l, its gain is w − l, with a standard error of √(w + l). The choice is the candidate with the
    largest gain after one standard error is taken off, which for the default is 0.

    There are five stratified inner folds, or three from 1,000 rows on.

    Parameters
    ----------
    candidates : dict of Candidate
        By name. The first that suits the number of rows is the default.
    random_state : int, optional
        The seed of the inner folds.

    Attributes
    ----------
    choice_ : str
        The name of the chosen candidate.
    best_estimator_ : classifier
        Its model, fitted to all the rows.
    scores_ : DataFrame
        For each candidate, its inner `accuracy`, its `gain` on the default and that gain's
        standard `error`, all as shares of the rows.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from btsvm.datasets import make_toy
    >>> candidates = {"guess": Candidate(DummyClassifier()), "Bayes": Candidate(GaussianNB())}
    >>> CautiousSearch(candidates).fit(*make_toy()).choice_
    'Bayes'
    """

    def __init__(
        self, candidates: Mapping[str, Candidate], *, random_state: int | None = 0
    ) -> None:
        self.candidates = candidates
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Score the candidates on inner folds of these rows, then fit the chosen one to all."""
        X, labels = as_table(X, y)
        n = len(labels)
        usable = {name: one for name, one in self.candidates.items() if n <= one.max_rows}
        if not usable:
            raise ValueError(f"candidates must hold at least one that takes {n:,} rows.")
        folds = stratified_folds(labels, min(n, 5 if n < _MANY_ROWS else 3), 1, self.random_state)
        right = []
        for model, stand_in, _ in usable.values():
            scored = model if stand_in is None else stand_in
            answers = [predict_fold(scored, X, labels, train, test) for train, test in folds]
            right.append(pool(answers, folds, n)[0] == labels)
        self.scores_ = _against_first(np.array(right), list(usable))
        self.choice_ = (self.scores_["gain"] - self.scores_["error"]).idxmax()
        self.best_estimator_ = clone(usable[self.choice_].model).fit(X, labels)
        self.classes_ = self.best_estimator_.classes_
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The chosen model's labels."""
        check_is_fitted(self)
        return self.best_estimator_.predict(X)

    def _gives_probabilities(self) -> bool:
        return all(hasattr(one.model, "predict_proba") for one in self.candidates.values())

    @available_if(_gives_probabilities)
    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The chosen model's class probabilities, in `classes_` order."""
        check_is_fitted(self)
        return self.best_estimator_.predict_proba(X)


def _against_first(right: NDArray[np.bool_], names: Sequence[str]) -> pd.DataFrame:
    wins, losses = (right & ~right[0]).sum(axis=1), (~right & right[0]).sum(axis=1)
    counts = {"accuracy": right.sum(axis=1), "gain": wins - losses, "error": np.sqrt(wins + losses)}
    return pd.DataFrame(counts, index=names) / right.shape[1]
