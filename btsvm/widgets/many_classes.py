"""The explorer of lesson 08: build a tree in different ways, and see where it loses rows."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from sklearn.metrics import confusion_matrix
from sklearn.svm import SVC

from btsvm._utils.arrays import Array
from btsvm.comparison import mcnemar
from btsvm.diagnosis import HoldOut, error_causes, simulated_hold_out
from btsvm.hierarchy import CLASS_DISTANCES
from btsvm.intervals import wilson
from btsvm.plots.many_classes import _cause_keys, _draw_causes
from btsvm.tree import BinaryTreeSVC
from btsvm.widgets.explorer import Explorer, _menu

__all__ = ["ManyClassesExplorer"]


class _Outcome(NamedTuple):
    """All that the picture and the read-out need to know of one fitted tree."""

    confusion: Array
    causes: pd.DataFrame
    best_error: pd.Series
    report: str


class ManyClassesExplorer(Explorer):
    """Choose a tree's structure, class distance and routing, and the number of classes.

    The trees have linear kernels and learn the paper's simulation. Each combination is fitted
    when first chosen, which takes about a second, and is then kept.

    Parameters
    ----------
    random_state : int
        The simulation's seed.

    Examples
    --------
    >>> explorer = ManyClassesExplorer()
    >>> explorer.set(structure="balanced", n_classes=4)
    >>> "0 of 4 classes are never predicted" in explorer.report
    True
    """

    def __init__(self, *, random_state: int = 0) -> None:
        self._random_state = random_state
        self._task = cache(self._make_task)
        self._outcome = cache(self._fit)
        super().__init__(
            {
                "n_classes": _menu("classes k", 30, [4, 10, 20, 30]),
                "structure": _menu("structure", "skewed", ["skewed", "balanced"]),
                "class_distance": _menu("class distance", "centroid", CLASS_DISTANCES),
                "routing": _menu("routing", "hard", ["hard", "soft"]),
            },
            alt="A tree's confusion matrix as a heat map, beside each class's error rate split "
            "into rows taken by an earlier node and rows refused by their own.",
        )

    def _make_task(self, n_classes: int) -> tuple[HoldOut, np.ndarray]:
        """The rows, and what one-vs-one predicts for them."""
        data = simulated_hold_out(n_classes, random_state=self._random_state)
        return data, SVC(kernel="linear").fit(data.X_train, data.y_train).predict(data.X_test)

    def _fit(self, n_classes: int, **settings: str) -> _Outcome:
        data, rival = self._task(n_classes)
        tree = BinaryTreeSVC(kernel="linear").set_params(**settings)
        predicted = tree.fit(data.X_train, data.y_train).predict(data.X_test)
        counts = error_causes(tree.splits_, data.y_test, predicted).sort_index()
        return _Outcome(
            confusion_matrix(data.y_test, predicted, normalize="true"),
            counts[["taken", "refused"]].div(counts["rows"], axis=0),
            pd.Series(data.best != data.y_test).groupby(data.y_test).mean(),
            _report(data, predicted, rival, counts),
        )

    def _draw_scene(self, figure: Figure) -> None:
        self._matrix, self._errors = figure.subplots(1, 2, width_ratios=[1, 1.9])
        # Both axes run from 0 to 1 whatever k is, so that one scene serves every choice.
        ends = [0.02, 0.98], ["0", "k − 1"]
        self._matrix.set(xlim=(0, 1), ylim=(1, 0), xlabel="predicted class", ylabel="true class")
        self._matrix.set_title("Confusion matrix")
        self._matrix.set_yticks(*ends)
        self._errors.set(xlim=(0, 1), ylim=(0, 1.02), xlabel="true class", ylabel="error rate")
        for ax in figure.axes:
            ax.set_xticks(*ends)
            ax.xaxis.labelpad = -10
        self._matrix.yaxis.labelpad = -25
        figure.legend(handles=_cause_keys(), loc="outside lower center", ncols=3)

    def _draw_frame(self) -> str:
        outcome = self._outcome(**{name: self[name] for name in self.controls})
        edges = np.linspace(0, 1, self["n_classes"] + 1)
        # The square root keeps a thinly spread row visible beside a sharp one.
        self._matrix.pcolormesh(edges, edges, colormaps["Blues"](np.sqrt(outcome.confusion)))
        _draw_causes(self._errors, edges, outcome.causes, outcome.best_error)
        self._errors.set_title(
            f"{self['n_classes']} classes: {self['structure']}, {self['class_distance']}, "
            f"{self['routing']}"
        )
        return outcome.report


def _report(data: HoldOut, predicted: np.ndarray, rival: np.ndarray, counts: pd.DataFrame) -> str:
    right = predicted == data.y_test
    p_value = mcnemar(data.y_test, predicted, rival).p_value
    p = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
    return (
        f"Accuracy {right.mean():.3f} ({wilson(right.sum(), len(right)):.3f}). "
        f"One-vs-one {np.mean(rival == data.y_test):.3f} (McNemar {p}). "
        f"Ceiling {np.mean(data.best == data.y_test):.3f}.\n"
        f"{counts['taken'].sum():,} rows taken, {counts['refused'].sum():,} refused. "
        f"{len(counts) - len(set(predicted))} of {len(counts)} classes are never predicted."
    )
