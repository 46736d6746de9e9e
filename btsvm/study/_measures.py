"""The measures of a trial: how each scores a fold, and what a model that ignores X would get."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import entropy, rankdata
from sklearn import metrics

from btsvm._utils.arguments import check_option
from btsvm._utils.arrays import Array, Indices, ratio
from btsvm._utils.wording import listed
from btsvm.study._answers import Answer
from btsvm.study._folds import Folds

_CHANCES = ("predict_proba",)
_RANKING = ("decision_function", "predict_proba")


class Measure(NamedTuple):
    """Higher is better in every one, as in scikit-learn."""

    words: str
    score: Callable[..., Any]
    # From the classes' shares: for a measure about one class, the others' and then its own.
    baseline: Callable[[Array], Any]
    guess: str
    about_one_class: bool = False
    reads: tuple[str, ...] = ()
    lowest: float = 0
    highest: float = 1


# The measures that the lessons derive are written out. Those of labels read a confusion matrix.


def _recalls(matrix: NDArray) -> NDArray:
    return ratio(matrix.diagonal(), matrix.sum(axis=1))


def _f1s(matrix: NDArray) -> NDArray:
    return ratio(2 * matrix.diagonal(), matrix.sum(axis=0)[:-1] + matrix.sum(axis=1))


def _mcc(matrix: NDArray) -> float:
    true, said, n = matrix.sum(axis=1), matrix.sum(axis=0), matrix.sum()
    spread = float(n**2 - true @ true) * float(n**2 - said @ said)
    return (matrix.trace() * n - true @ said[:-1]) / spread**0.5 if spread else 0.0


def _auc(true: Indices, scores: Array) -> float:
    """Each class against the rest. Of two, the first would only repeat the second."""
    is_own = true[:, None] == np.arange(scores.shape[1])
    n_own = is_own.sum(axis=0)
    wins = (rankdata(scores, axis=0) * is_own).sum(axis=0) - n_own * (n_own + 1) / 2
    areas = wins / (n_own * (len(true) - n_own))
    return areas[1] if len(areas) == 2 else areas.mean()


def _log_loss(true: Indices, chances: Array) -> float:
    return -metrics.log_loss(true, chances, labels=range(chances.shape[1]))


def _brier(true: Indices, chances: Array) -> float:
    """Squared errors summed over the classes, or of one class if there are two."""
    k = chances.shape[1]
    return -((chances - np.eye(k)[true]) ** 2).sum(axis=1).mean() / (2 if k == 2 else 1)


def _one_in_k(shares: Array) -> float:
    return 1 / len(shares)


_AT_RANDOM, _SHARES = "guessing at random", "giving every row the same chances"
_YES, _NO = "always saying {}", "never saying {}"

MEASURES = {
    "accuracy": Measure(
        "accuracy", lambda m: m.trace() / m.sum(), max, "always guessing the commonest class"
    ),
    "balanced_accuracy": Measure(
        "balanced accuracy", lambda m: _recalls(m)[m.any(axis=1)].mean(), _one_in_k, _AT_RANDOM
    ),
    # Over all classes, as a set that changed with the fold would hide a missed rare class.
    "f1_macro": Measure("macro F1", lambda m: _f1s(m).mean(), _one_in_k, _AT_RANDOM),
    "matthews_corrcoef": Measure("MCC", _mcc, lambda p: 0, _AT_RANDOM, lowest=-1),
    "recall": Measure("recall", lambda m: _recalls(m)[1], lambda p: 1, _YES, True),
    "specificity": Measure("specificity", lambda m: _recalls(m)[0], lambda p: 1, _NO, True),
    "precision": Measure(
        "precision", lambda m: ratio(m[1, 1], m[:, 1].sum()), lambda p: p[1], _YES, True
    ),
    "f1": Measure("F1", lambda m: _f1s(m)[1], lambda p: 2 * p[1] / (1 + p[1]), _YES, True),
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
    if measure.reads:
        return float(measure.score(true, said))
    # The last column is for predictions that are no class at all, which are numbered −1.
    k = 2 if measure.about_one_class else k
    matrix = np.zeros((k, k + 1), dtype=int)
    np.add.at(matrix, (true.astype(int), said.astype(int)), 1)
    return float(measure.score(matrix))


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
