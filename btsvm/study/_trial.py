"""Several models on the same repeated folds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import ArrayLike, NDArray

from btsvm import metrics
from btsvm._utils.arguments import check_count, check_option
from btsvm.comparison import Comparison, corrected_t
from btsvm.intervals import corrected_interval
from btsvm.progress import progress
from btsvm.study._folds import Rows, as_table, pool, predict_fold, stratified_folds


@dataclass(frozen=True, repr=False, eq=False)
class Trial:
    """What each model predicted for each row, without having trained on it. `run_folds` makes one.

    Attributes
    ----------
    y : ndarray
        The true labels.
    predictions : dict of ndarray
        By model: a line for each repeat and a column for each row of the data.
    folds : list of (train, test)
        The positions of each fold's rows, repeat after repeat.
    """

    y: NDArray[Any]
    predictions: dict[str, NDArray[Any]]
    folds: list[tuple[Rows, Rows]]

    @property
    def n_repeats(self) -> int:
        """How many times each row was tested."""
        return sum(len(test) for _, test in self.folds) // len(self.y)

    @property
    def n_splits(self) -> int:
        """How many folds one repeat has."""
        return len(self.folds) // self.n_repeats

    @property
    def fold_accuracy(self) -> pd.DataFrame:
        """A row for each fold and a column for each model."""
        scores = {
            name: [np.mean(true == predicted) for true, predicted in self.by_fold(name)]
            for name in self.predictions
        }
        return pd.DataFrame(scores).rename_axis("fold")

    def by_fold(self, name: str) -> list[tuple[NDArray[Any], NDArray[Any]]]:
        """The true labels and one model's predictions, for each fold's test rows."""
        check_option("The model's name", name, self.predictions)
        n_splits = self.n_splits
        return [
            (self.y[test], self.predictions[name][number // n_splits, test])
            for number, (_, test) in enumerate(self.folds)
        ]

    def summary(self, confidence: float = 0.95) -> pd.DataFrame:
        """For each model: `accuracy`, its corrected interval `low` to `high`, and `macro_f1`.

        Macro F1 is pooled: each repeat's predictions are scored together, over all classes, and
        the repeats are averaged.
        """
        rows = {
            name: (
                scores.mean(),
                *corrected_interval(scores, confidence=confidence, **self._sizes),
                np.mean([metrics.summary(self.y, p)["mean_of_f"] for p in self.predictions[name]]),
            )
            for name, scores in self.fold_accuracy.items()
        }
        columns = ["accuracy", "low", "high", "macro_f1"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns)

    def compare(self, a: str, b: str, confidence: float = 0.95) -> Comparison:
        """The corrected t test of model `a`'s accuracy minus model `b`'s.

        Raises
        ------
        ValueError
            If every fold shows the same difference, other than 0.
        """
        check_option("a", a, self.predictions)
        check_option("b", b, self.predictions)
        scores = self.fold_accuracy
        return corrected_t(scores[a], scores[b], confidence=confidence, **self._sizes).named(a, b)

    @property
    def _sizes(self) -> dict[str, float]:
        n_test = len(self.y) / self.n_splits
        return {"n_train": len(self.y) - n_test, "n_test": n_test}

    def __repr__(self) -> str:
        names = ", ".join(map(str, self.predictions))
        return f"Trial of {names} on {len(self.y):,} rows, {self.n_repeats}×{self.n_splits} folds"


def run_folds(
    models: Mapping[str, Any],
    X: Any,
    y: ArrayLike,
    *,
    n_splits: int = 5,
    n_repeats: int = 4,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> Trial:
    """Test every model on the same repeated, stratified folds.

    A class may have fewer rows than there are folds. A class of one row is always predicted
    wrongly, as no model has seen it when it is tested.

    Parameters
    ----------
    models : dict
        Classifiers by name, such as `contenders()`. Each fold fits a clone.
    X, y : array-like
        Features and labels, paired by position.
    n_splits, n_repeats : int
        The folds in one repeat, and the repeats.
    random_state : int, optional
        The seed of the folds.
    n_jobs : int, optional
        How many fits run at once, through joblib. The results do not depend on it.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from btsvm.datasets import make_toy
    >>> trial = run_folds({"Bayes": GaussianNB(), "guess": DummyClassifier()}, *make_toy())
    >>> trial
    Trial of Bayes, guess on 200 rows, 4×5 folds
    >>> trial.compare("Bayes", "guess").significant
    True
    """
    if not isinstance(models, Mapping) or not models:
        raise ValueError("models must be a dict of at least one classifier, by name.")
    check_count("n_splits", n_splits, least=2)
    check_count("n_repeats", n_repeats)
    X, labels = as_table(X, y)
    if n_splits > len(labels):
        raise ValueError(f"n_splits must be at most the {len(labels)} rows, not {n_splits}.")
    folds = stratified_folds(labels, n_splits, n_repeats, random_state)
    fits = Parallel(n_jobs, return_as="generator")(
        delayed(predict_fold)(model, X, labels, train, test)
        for train, test in folds
        for model in models.values()
    )
    answers = list(progress(fits, "Fitting", total=len(folds) * len(models)))
    predictions = {
        name: pool(answers[place :: len(models)], folds, len(labels))
        for place, name in enumerate(models)
    }
    return Trial(labels, predictions, folds)
