"""The measures of a trial: how each scores a fold, and what a model that ignores X would get."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import entropy
from sklearn import metrics

from btsvm._utils.arguments import check_option
from btsvm._utils.arrays import Array, Indices
from btsvm._utils.wording import listed
from btsvm.study._answers import Answer
from btsvm.study._folds import Folds

_CHANCES = ("predict_proba",)
_RANKING = ("decision_function", "predict_proba")


class Measure(NamedTuple):
    """Higher is better in every one, as in scikit-learn."""

    words: str
    score: Callable[[NDArray, NDArray], float]
    # From the classes' shares: for a measure about one class, the others' and then its own.
    baseline: Callable[[Array], Any]
    guess: str
    about_one_class: bool = False
    reads: tuple[str, ...] = ()
    lowest: float = 0
    highest: float = 1


def _specificity(true: NDArray, said: NDArray) -> float:
    return metrics.recall_score(~true, ~said)


def _auc(true: Indices, scores: Array) -> float:
    """Each class against the rest. Of two, the first would only repeat the second."""
    classes = range(scores.shape[1] == 2, scores.shape[1])
    return float(np.mean([metrics.roc_auc_score(true == c, scores[:, c]) for c in classes]))


def _log_loss(true: Indices, chances: Array) -> float:
    return -metrics.log_loss(true, chances, labels=range(chances.shape[1]))


def _brier(true: Indices, chances: Array) -> float:
    """Squared errors summed over the classes, or of one class if there are two."""
    k = chances.shape[1]
    return -((chances - np.eye(k)[true]) ** 2).sum(axis=1).mean() / (2 if k == 2 else 1)


_AT_RANDOM, _YES, _SHARES = (
    "guessing at random",
    "always saying {}",
    "giving every row the same chances",
)
_precision = partial(metrics.precision_score, zero_division=0)

MEASURES = {
    "accuracy": Measure(
        "accuracy", lambda a, b: np.mean(a == b), max, "always guessing the commonest class"
    ),
    "balanced_accuracy": Measure(
        "balanced accuracy", metrics.balanced_accuracy_score, lambda p: 1 / len(p), _AT_RANDOM
    ),
    "f1_macro": Measure(
        "macro F1",
        partial(metrics.f1_score, average="macro", zero_division=0),
        lambda p: 1 / len(p),
        _AT_RANDOM,
    ),
    "matthews_corrcoef": Measure(
        "MCC", metrics.matthews_corrcoef, lambda p: 0, _AT_RANDOM, lowest=-1
    ),
    "recall": Measure("recall", metrics.recall_score, lambda p: 1, _YES, True),
    "specificity": Measure("specificity", _specificity, lambda p: 1, "never saying {}", True),
    "precision": Measure("precision", _precision, lambda p: p[1], _YES, True),
    "f1": Measure("F1", metrics.f1_score, lambda p: 2 * p[1] / (1 + p[1]), _YES, True),
    "roc_auc": Measure("AUC", _auc, lambda p: 0.5, _AT_RANDOM, reads=_RANKING),
    "average_precision": Measure(
        "average precision", metrics.average_precision_score, lambda p: p[1], _YES, True, _RANKING
    ),
    "neg_log_loss": Measure(
        "negative log loss", _log_loss, lambda p: -entropy(p), _SHARES, False, _CHANCES, -np.inf, 0
    ),
    "neg_brier_score": Measure(
        "negative Brier score",
        _brier,
        lambda p: (p @ p - 1) / (2 if len(p) == 2 else 1),
        _SHARES,
        reads=_CHANCES,
        lowest=-2,
        highest=0,
    ),
}


def check_measure(scoring: str, pos_label: Any, y: NDArray[Any], folds: Folds) -> Any:
    """Refuse a measure that some fold cannot give, and return the class that it is about."""
    check_option("scoring", scoring, MEASURES)
    measure, classes = MEASURES[scoring], np.unique(y).tolist()
    if pos_label is None and measure.about_one_class:
        if classes not in ([0, 1], [-1, 1]):
            raise ValueError(
                f"{scoring} is about one class. Name it with pos_label: one of {listed(classes)}."
            )
        pos_label = 1
    if pos_label is not None:
        check_option("pos_label", pos_label, classes)
        pos_label = classes[classes.index(pos_label)]
    for number, (_, test) in enumerate(folds):
        absent = [label for label in classes if label not in y[test]]
        fatal = {
            "roc_auc": absent,
            "matthews_corrcoef": len(absent) == len(classes) - 1,
            "specificity": set(y[test]) == {pos_label},
        }.get(scoring, measure.about_one_class and pos_label in absent)
        if fatal:
            raise ValueError(
                f"{scoring} is undefined in fold {number}, which tests no row of class "
                f"{listed(absent)}. Use fewer folds, or a measure such as balanced_accuracy."
            )
    return pos_label


def no_scores(name: str, scoring: str) -> ValueError:
    return ValueError(
        f"{name!r} gives no finite scores by class from {' or '.join(MEASURES[scoring].reads)}, "
        f"which {scoring} needs. Leave it out, wrap it in CalibratedClassifierCV, or choose a "
        "measure of labels, such as balanced_accuracy."
    )


def scores_in(answer: Answer, methods: tuple[str, ...] = _RANKING) -> Array | None:
    """The scores that scikit-learn would use: of many classes, it prefers the chances."""
    found = [getattr(answer, method) for method in methods]
    found = [scores for scores in found if scores is not None and np.isfinite(scores).all()]
    return found[0 if found[0].shape[1] == 2 else -1] if found else None


def score_fold(scoring: str, true: Indices, said: NDArray, k: int, positive: int) -> float:
    """One fold's score, from its classes' numbers and either the predicted ones or the scores."""
    measure = MEASURES[scoring]
    if measure.about_one_class:
        true, said = true == positive, said[:, positive] if measure.reads else said == positive
    # A set of classes that changed from fold to fold would flatter a model that misses rare ones.
    fixed = {"labels": range(k)} if scoring == "f1_macro" else {}
    with warnings.catch_warnings():
        # The verdict speaks of folds that lack a class.
        warnings.filterwarnings("ignore", "y_pred contains classes not|A single label was found")
        return float(measure.score(true, said, **fixed))


def mean_curves(folds: list[tuple[NDArray, Array]], grid: Array) -> tuple[Array, Array]:
    """Recall at each false-positive rate of `grid`, and precision at each recall.

    Each fold's model has its own scale of scores, so the curves are averaged, not the rows pooled.
    """
    recalls, precisions = [], []
    for true, scores in folds:
        false_rate, recall, _ = metrics.roc_curve(true, scores)
        recalls.append(np.interp(grid, false_rate, recall))
        precision, recall, _ = metrics.precision_recall_curve(true, scores)
        precisions.append(precision[-2::-1][np.searchsorted(recall[-2::-1], grid)])
    return np.mean(recalls, axis=0), np.mean(precisions, axis=0)
