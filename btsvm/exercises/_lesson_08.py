"""Checks for the exercises on many classes, and for the capstone."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    ParameterGrid,
    StratifiedKFold,
    cross_val_predict,
    train_test_split,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from btsvm import BinaryTreeSVC, DynamicWeightedEnsemble
from btsvm.comparison import corrected_t, paired_t
from btsvm.datasets import load_glass
from btsvm.exercises._marking import Off, expect, expect_choice, expect_ends
from btsvm.hierarchy import CLASS_DISTANCES
from btsvm.intervals import wald, wilson

_FOLDS, _REPEATS = 5, 4


def exercise_1(hard: str, soft: str, chance: float) -> None:
    root, a, c = 0.55, 0.52, 0.90
    at_root = "Hard routing obeys the root first. Which side has more than a half?"
    expect_choice(
        "hard", hard, "a", {"b": "Look again at the second node.", "c": at_root, "d": at_root}
    )
    multiply = "Multiply the chances along the path to each of the four leaves, then compare."
    expect_choice("soft", soft, "c", dict.fromkeys("abd", multiply))
    slips = [
        (c, "That is the last node alone. Multiply by the chance of getting there."),
        (root * c, "The root's 0.55 is the chance of going left. This leaf is on the right."),
        (root * a, "That is the product for the leaf that hard routing picks."),
    ]
    expect("chance", chance, (1 - root) * c, slips=slips)


def exercise_2(fisher: Callable[[np.ndarray, np.ndarray], float]) -> None:
    rng = np.random.default_rng(0)
    for width in (2, 3):
        a, b = rng.normal(0, 1, (6, width)), rng.normal(5, 2, (9, width))
        gap = float(np.linalg.norm(a.mean(axis=0) - b.mean(axis=0)))
        variances = np.array([a.var(axis=0).sum(), b.var(axis=0).sum()])
        lengths = [np.linalg.norm(rows - rows.mean(axis=0), axis=1).mean() for rows in (a, b)]
        slips = [
            (gap, "That is the gap between the centres. Divide it by the summed spreads."),
            (gap / variances.sum(), "Each spread needs its square root."),
            (gap / np.sqrt(variances.sum()), "Take each class's root first, and then add."),
            (gap / (a.std() + b.std()), "`a.std()` pools the features. Measure from the centre."),
            (gap / sum(lengths), "Square the distances before you average them, then take a root."),
        ]
        expect("Your distance", fisher(a, b), gap / np.sqrt(variances).sum(), slips=slips)


def exercise_3(skewed: float, balanced: float) -> None:
    depths = np.minimum(np.arange(1, 33), 31)
    slips = [
        (0.98**31, "Only the last two classes meet all 31 nodes. Draw each row's class first."),
        (0.98 ** depths.mean(), "That gives every row the mean depth. Draw each row's own."),
    ]
    expect("skewed", skewed, float(np.mean(0.98**depths)), within=0.008, slips=slips)
    slips = [
        (0.98**16, "The classes are halved at every node, not only at the root."),
        (0.98**31, "There are 31 nodes, but how many does one row meet?"),
    ]
    expect("balanced", balanced, 0.98**5, within=0.006, slips=slips)


def exercise_4(honest: float) -> None:
    on_validation, on_test = _glass_scores()
    slips = [
        (on_test.max(), "That setting was still chosen by its score on the test rows."),
        (on_validation.max(), "Those rows chose the winner, so they flatter it too."),
        (on_test.mean(), "Report the chosen setting, not the mean of all of them."),
    ]
    # Of settings that tie on the validation rows, any is a fair choice.
    fair = on_test[on_validation == on_validation.max()]
    nearest = fair[np.abs(fair - honest).argmin()]
    expect("honest", honest, nearest, slips=slips)


@cache
def _glass_scores() -> tuple[np.ndarray, np.ndarray]:
    X, y = load_glass()
    X_rest, X_test, y_rest, y_test = train_test_split(X, y, stratify=y, random_state=0)
    X_fit, X_valid, y_fit, y_valid = train_test_split(
        X_rest, y_rest, stratify=y_rest, random_state=0
    )
    grid = {
        "structure": ["skewed", "balanced"],
        "class_distance": CLASS_DISTANCES,
        "routing": ["hard", "soft"],
    }
    trees = [
        make_pipeline(StandardScaler(), BinaryTreeSVC(**setting)).fit(X_fit, y_fit)
        for setting in ParameterGrid(grid)
    ]
    return (
        np.array([tree.score(X_valid, y_valid) for tree in trees]),
        np.array([tree.score(X_test, y_test) for tree in trees]),
    )


def exercise_6(scores: pd.DataFrame) -> None:
    table = _fold_scores(scores)
    truth, predictions = _tumours()
    for name, predicted in predictions.items():
        usual, mean = np.mean(predicted == truth), table[name].mean()
        if mean > 100 * usual - 5:
            raise Off("The scores look like percentages. Give them as fractions of 1.")
        if mean > usual + 0.02:
            raise Off(f"The {name} scores too well. Did it train on the rows that tested it?")
        if mean < usual - 0.02:
            raise Off(f"The {name} scores too badly. Are its features scaled, within each fold?")


def exercise_7(scores: pd.DataFrame, low: float, high: float) -> None:
    table = _fold_scores(scores)
    a, b = table["ensemble"], table["random forest"]
    swapped = corrected_t(a, b, n_train=1, n_test=_FOLDS - 1)
    slips = [
        (paired_t(a, b).interval, "That is the plain paired t. These folds share their rows."),
        (swapped.interval, "n_train and n_test are the wrong way round."),
        (_lead(b, a), "That is the interval for the forest minus the ensemble."),
    ]
    expect_ends("{}", (low, high), _lead(a, b), slips, within=0.0006)


def exercise_8(predicted: ArrayLike, low: float, high: float) -> None:
    truth, predictions = _tumours()
    labels = np.asarray(predicted)
    if labels.shape != truth.shape or not set(labels) <= set(truth):
        raise Off("predicted should hold one label for each row: one repeat, not all of them.")
    # Other shuffles move the accuracy far less upwards than testing on the training rows does.
    if not -0.02 < np.mean(labels == truth) - np.mean(predictions["ensemble"] == truth) < 0.006:
        raise Off("predicted should be the ensemble's out-of-fold labels, in the order of y.")
    ill, flagged = truth == "malignant", labels == "malignant"
    found = int(np.sum(ill & flagged))
    correct = np.sum(labels == truth)
    slips = [
        (wilson(correct, len(truth)), "That is accuracy. Count malignant rows only."),
        (wilson(np.sum(~ill & ~flagged), np.sum(~ill)), "That is the recall of the benign class."),
        (wilson(found, flagged.sum()), "That is precision. Divide by the truly malignant rows."),
        (wald(found, ill.sum()), "That is Wald's interval, which is poor so close to 1."),
    ]
    expect_ends("{}", (low, high), wilson(found, ill.sum()), slips)


def exercise_9(scores: pd.DataFrame, verdict: str) -> None:
    table = _fold_scores(scores)
    low, high = _lead(table["ensemble"], table["random forest"])
    advice = {
        "supported": "That needs the whole interval for the lead to lie above zero. Does it?",
        "refuted": "That needs the whole interval for the lead to lie below zero. Does it?",
        "cannot tell": "That is for an interval that spans zero. Does yours?",
    }
    right = "supported" if low > 0 else "refuted" if high < 0 else "cannot tell"
    expect_choice("verdict", verdict, right, advice)


def _fold_scores(scores: Any) -> pd.DataFrame:
    table = pd.DataFrame(scores)
    names = ["ensemble", "random forest", "logistic regression"]
    if not set(names) <= set(table):
        raise Off(f"scores needs a column for each of {', '.join(map(repr, names))}.")
    if len(table) != _FOLDS * _REPEATS or table[names].isna().any(axis=None):
        raise Off(f"scores needs a row for each fold of {_REPEATS} repeats of {_FOLDS} folds.")
    return table


def _lead(a: pd.Series, b: pd.Series) -> Any:
    return corrected_t(a, b, n_train=_FOLDS - 1, n_test=1).interval


@cache
def _tumours() -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The true labels, and each learner's out-of-fold predictions in one repeat."""
    cancer = load_breast_cancer()
    truth = cancer.target_names[cancer.target]
    learners = {
        "ensemble": make_pipeline(StandardScaler(), DynamicWeightedEnsemble(random_state=0)),
        "random forest": RandomForestClassifier(random_state=0),
        "logistic regression": make_pipeline(StandardScaler(), LogisticRegression()),
    }
    folds = StratifiedKFold(_FOLDS, shuffle=True, random_state=0)
    return truth, {
        name: cross_val_predict(learner, cancer.data, truth, cv=folds)
        for name, learner in learners.items()
    }
