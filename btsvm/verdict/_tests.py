"""The tests of a trial, read together under Holm's adjustment."""

import itertools
import math
from typing import Any

import pandas as pd

from btsvm._utils.arguments import check_option
from btsvm.comparison import holm
from btsvm.study import Trial


def favourite(trial: Trial, model: Any) -> Any:
    """The model that is tested against the others, or None for all pairs."""
    if model is not None:
        check_option("model", model, trial.predictions)
        return model
    if len(trial.predictions) == 1:
        return next(iter(trial.predictions))
    return "ensemble" if "ensemble" in trial.predictions else None


def pair_tests(trial: Trial, model: Any, confidence: float = 0.95) -> pd.DataFrame:
    """As `rival_tests`, always with both names in the index."""
    names = list(trial.predictions)
    pairs = [(model, rival) for rival in names if rival != model]
    pairs = list(itertools.combinations(names, 2)) if model is None else pairs
    rows = []
    for a, b in pairs:
        try:
            test: Any = trial.compare(a, b, confidence)
            rows.append((test.difference, *test.interval, test.p_value))
        except ValueError:
            means = trial.fold_scores.mean()
            rows.append((means[a] - means[b], math.nan, math.nan, math.nan))
    index = pd.MultiIndex.from_tuples(pairs, names=["model", "minus"])
    tests = pd.DataFrame(rows, index, ["difference", "low", "high", "p_value"], dtype=float)
    adjusted = pd.Series(holm(tests["p_value"].fillna(1)), index)
    return tests.assign(holm_p=adjusted.where(tests["p_value"].notna()))


def rival_tests(trial: Trial, model: str | None = None) -> pd.DataFrame:
    """The corrected t test of `model` against each other model, by the trial's measure.

    Choose `model` before you see the scores. The winner, picked afterwards, has luck on its side.
    With none named, it is "ensemble" if the trial has one. Otherwise all pairs are tested.

    Returns
    -------
    DataFrame
        A row for each rival, or each pair: the `difference` (`model` minus rival), its 95% interval
        `low` to `high`, `p_value`, and `holm_p`, which allows for the number of rows. Where every
        fold shows the same difference, other than 0, no test can be made and the last four are NaN.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from btsvm.datasets import make_toy
    >>> from btsvm.study import run_folds
    >>> trial = run_folds({"Bayes": GaussianNB(), "guess": DummyClassifier()}, *make_toy())
    >>> bool(rival_tests(trial, "Bayes").loc["guess", "holm_p"] < 0.05)
    True
    """
    model = favourite(trial, model)
    return by_rival(pair_tests(trial, model), model)


def by_rival(tests: pd.DataFrame, model: Any) -> pd.DataFrame:
    return tests if model is None else tests.droplevel("model").rename_axis(None)
