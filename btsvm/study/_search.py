"""An inner search that keeps its default unless the training rows give a reason to leave it."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV, check_cv
from sklearn.pipeline import Pipeline
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from btsvm.study._answers import answer
from btsvm.study._folds import make_folds, most_folds
from btsvm.study._table import Ties, as_table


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


def _offers(method: str) -> Callable[[Any], bool]:
    def check(search: Any) -> bool:
        if hasattr(search, "best_estimator_"):
            return hasattr(search.best_estimator_, method)
        return all(hasattr(one.model, method) for one in search.candidates.values())

    return check


class CautiousSearch(ClassifierMixin, BaseEstimator):
    """Choose among candidates by inner cross-validation, favouring the first.

    On a small table the best inner score is mostly luck. So each challenger is compared with the
    default row by row, as in McNemar's test. If it alone is right on w rows and the default alone
    on l, its gain is w − l, with a standard error of √(w + l). The choice is the candidate with the
    largest gain after one standard error is taken off, which for the default is 0.

    Parameters
    ----------
    candidates : dict of Candidate
        By name. The first that suits the number of rows is the default.
    random_state : int, optional
        The seed of the inner folds.
    cv : splitter or list of (train, test), optional
        The inner folds. By default there are five, or three from 1,000 rows on. They are
        stratified, unless `run_folds` has `groups` or `time` for them to follow.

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

    cv: Any = None  # For searches that were pickled without one.

    def __init__(
        self, candidates: Mapping[str, Candidate], *, random_state: int | None = 0, cv: Any = None
    ) -> None:
        self.candidates = candidates
        self.random_state = random_state
        self.cv = cv

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Score the candidates on inner folds of these rows, then fit the chosen one to all."""
        X, labels = as_table(X, y)
        n = len(labels)
        usable = {name: one for name, one in self.candidates.items() if n <= one.max_rows}
        if not usable:
            raise ValueError(f"candidates must hold at least one that takes {n:,} rows.")
        if self.cv is None:
            folds = make_folds(labels, Ties(), min(n, _n_inner(n)), 1, self.random_state)
        else:
            folds = list(check_cv(self.cv, labels, classifier=True).split(X, labels))
        truth, right = np.concatenate([labels[test] for _, test in folds]), []
        for model, stand_in, _ in usable.values():
            scored = model if stand_in is None else stand_in
            answers = [answer(scored, X, labels, *fold, scores=False).labels for fold in folds]
            right.append(np.concatenate(answers) == truth)
        scores = _against_first(np.array(right), list(usable))
        choice = (scores["gain"] - scores["error"]).idxmax()
        best = clone(usable[choice].model).fit(X, labels)
        # All at the end, so that an interrupted refit leaves the old search whole.
        self.scores_, self.choice_, self.best_estimator_ = scores, choice, best
        self.classes_ = best.classes_
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The chosen model's labels."""
        check_is_fitted(self)
        return self.best_estimator_.predict(X)

    @available_if(_offers("predict_proba"))
    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The chosen model's class probabilities, in `classes_` order."""
        check_is_fitted(self)
        return self.best_estimator_.predict_proba(X)

    @available_if(_offers("decision_function"))
    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """The chosen model's margins."""
        check_is_fitted(self)
        return self.best_estimator_.decision_function(X)


def following(model: Any, ties: Ties, y: NDArray[Any], seed: int | None) -> Any:
    """A copy of `model` whose inner search, if it has one, keeps to these rows' groups or time."""
    if ties.groups is None and ties.time is None:
        return model
    model = search = clone(model)
    while isinstance(search, Pipeline):
        search = search[-1]
    if not isinstance(search, CautiousSearch | GridSearchCV | RandomizedSearchCV):
        return model
    if search.cv is None or isinstance(search.cv, int):
        ties = ties if ties.groups is None else ties._replace(time=None)
        wanted = search.cv or (_n_inner(len(y)) if isinstance(search, CautiousSearch) else 5)
        # One group, or the first two times, leave a search nothing better than its usual folds.
        if (n_splits := min(wanted, most_folds(ties, len(y)))) >= 2:
            search.cv = make_folds(y, ties, n_splits, 1, seed)
    elif "Group" in type(search.cv).__name__:
        search.cv = list(search.cv.split(y, y, ties.groups))
    return model


def _n_inner(n_rows: int) -> int:
    # With many rows, three folds measure well enough and cost half as much as five.
    return 5 if n_rows < 1000 else 3


def _against_first(right: NDArray[np.bool_], names: Sequence[str]) -> pd.DataFrame:
    wins, losses = (right & ~right[0]).sum(axis=1), (~right & right[0]).sum(axis=1)
    counts = {"accuracy": right.sum(axis=1), "gain": wins - losses, "error": np.sqrt(wins + losses)}
    return pd.DataFrame(counts, index=names) / right.shape[1]
