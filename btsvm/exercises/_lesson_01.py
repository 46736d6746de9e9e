"""Self-checks for lesson 01, resampling."""

from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import numpy as np
from joblib import parallel_config
from scipy.stats import binom
from sklearn.neighbors import KNeighborsClassifier as Knn

from btsvm.exercises._marking import Off, expect, expect_choice


def exercise_1(n_fits: int, n_train: int, times_tested: int, never_drawn: float) -> None:
    n, repeats, k = 200, 3, 5
    expect("n_fits", n_fits, repeats * k, slips=[(k, "n_fits counts only one repeat.")])
    slips = [(n / k, "n_train is the size of a test fold. A model trains on the other folds.")]
    expect("n_train", n_train, n - n / k, slips=slips)
    slips = [(repeats * k, "times_tested: within one repeat, a row is in only one fold.")]
    expect("times_tested", times_tested, repeats, slips=slips)
    slips = [
        (np.exp(-1), "never_drawn is the limit for large n. Use the exact formula."),
        (1 - 0.75**4, "never_drawn is the chance that the row is drawn at least once."),
    ]
    expect("never_drawn", never_drawn, 0.75**4, within=0.005, slips=slips)


def exercise_2(k_fold: Callable[..., Any]) -> None:
    for n, k in [(20, 4), (23, 5)]:
        splits = [(list(train), list(test)) for train, test in k_fold(n, k)]
        tests = [test for _, test in splits]
        tested = [row for test in tests for row in test]
        if len(splits) != k:
            raise Off(f"With k = {k}, there should be one (train, test) pair for each fold.")
        if any(set(train) & set(test) for train, test in splits):
            raise Off("Some rows are in both the training set and the test set of one split.")
        if any(len(train) < len(test) for train, test in splits):
            raise Off("A test set is larger than its training set. Is each pair (train, test)?")
        if sorted(tested) != list(range(n)):
            raise Off(f"With n = {n} and k = {k}, not every row is tested exactly once.")
        if any(sorted(train + test) != list(range(n)) for train, test in splits):
            raise Off("Each training set should hold all the rows outside its test fold.")
        if max(map(len, tests)) - min(map(len, tests)) > 1:
            raise Off("The folds should differ in size by at most one row.")
        if all(len(set(np.diff(sorted(test)))) == 1 for test in tests):
            raise Off("The folds follow the order of the rows. Shuffle first.")


def exercise_3(mean_best: float) -> None:
    rows, models = 50, 20
    # The mean of a count is the sum of its chances of exceeding 0, 1, 2, ...
    right = np.sum(1 - binom.cdf(np.arange(rows), rows, 0.5) ** models) / rows
    slips = [(0.5, "That is the mean of all the scores. Take each contest's best, then average.")]
    expect("mean_best", mean_best, right, within=0.005, slips=slips)


def exercise_4(honest_accuracy: Callable[..., float]) -> None:
    noise, y = np.random.default_rng(1).normal(size=(900, 5)), np.arange(900) % 2
    # Copies cannot change a nearest neighbour's score, so look at the rows that it is given.
    with (
        patch.object(Knn, "fit", autospec=True, side_effect=Knn.fit) as fit,
        patch.object(Knn, "predict", autospec=True, side_effect=Knn.predict) as predict,
        parallel_config("threading"),
    ):
        on_noise = float(honest_accuracy(noise, y))
    if on_noise > 0.6:
        raise Off("It still finds skill in noise. Can a test row have a copy in the training set?")
    expect("On noise, the accuracy", on_noise, 0.5, within=0.1)
    if not honest_accuracy(noise + 5 * y[:, None], y) > 0.95:
        raise Off("It misses real skill too. Does it use the X and y that it is given?")
    if fit.call_count < 2:
        raise Off("It should fit a KNeighborsClassifier for each fold.")
    if not all(map(_has_copies, fit.call_args_list)):
        raise Off("It no longer trains on the copies. Copy each fold's training rows.")
    if any(map(_has_copies, predict.call_args_list)):
        raise Off("It tests on copies too, so those rows count twice. Copy only training rows.")


def _has_copies(call: Any) -> bool:
    rows = np.asarray(call.kwargs["X"] if "X" in call.kwargs else call.args[1])
    return len(np.unique(rows, axis=0)) < len(rows)


def exercise_5(total_fits: int, report: str) -> None:
    outer, inner, settings = 5, 3, 12
    slips = [
        (outer * inner * settings, "total_fits leaves out the refit of each outer fold's winner."),
        (inner * settings + 1, "total_fits counts one search. Each outer fold runs its own."),
    ]
    expect("total_fits", total_fits, outer * (inner * settings + 1), slips=slips)
    advice = {
        "inner": "Those scores chose the winners, so they include the winners' luck.",
        "best": "Picking the best outer fold is one more choice made on test rows.",
    }
    expect_choice("report", report, "outer", advice)
