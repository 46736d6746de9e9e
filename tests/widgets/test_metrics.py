from itertools import pairwise

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from scipy.special import expit
from sklearn import metrics as sk

from btsvm.plots.metrics import plot_confusion
from btsvm.widgets.metrics import BetaExplorer, ThresholdExplorer
from tests.support import at_every_end


def task(share):
    positive = np.arange(300) < 300 * share
    return positive, expit(np.random.default_rng(0).normal(2 * positive) - 2)


def assert_reports(explorer, true, flagged):
    _, FP, FN, TP = sk.confusion_matrix(true, flagged).ravel()
    P, R = sk.precision_score(true, flagged, zero_division=0), sk.recall_score(true, flagged)
    assert f"finds {TP}, misses {FN}, false alarms {FP}." in explorer.report
    assert f"Precision {P:.2f}, recall {R:.2f}," in explorer.report


def test_the_threshold_explorer_reports_the_matrix_at_both_ends_and_between():
    true, risk = task(0.2)
    explorer = ThresholdExplorer(true, risk)
    for _, threshold in at_every_end(explorer):
        assert_reports(explorer, true, risk >= threshold)
    explorer.set(threshold=0.29)
    assert_reports(explorer, true, risk >= 0.29)
    assert f"accuracy {sk.accuracy_score(true, risk >= 0.29):.3f}" in explorer.report


def test_the_beta_explorer_reports_the_best_threshold_at_every_end():
    tasks = {"films": task(0.3), "$fugitive_$": task(0.05)}
    explorer = BetaExplorer(tasks)
    for _ in at_every_end(explorer):
        (true, risk), weight = tasks[explorer["task"]], explorer["beta"] ** 2
        flags = risk >= np.arange(101)[:, None] / 100
        f = (1 + weight) * (flags & true).sum(axis=1) / (weight * true.sum() + flags.sum(axis=1))
        assert_reports(explorer, true, flags[f.argmax()])
        assert f"Fβ {f.max():.2f}" in explorer.report


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ThresholdExplorer([0, 1], [-2.0, 3.0]), "between 0 and 1"),
        (lambda: BetaExplorer({}), "at least one"),
        (lambda: plot_confusion(np.eye(3), "ab", title=""), "must be 2×2"),
        (lambda: plot_confusion([[np.nan]], "a", title=""), "counts"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("k", [1, 2, 8, 12, 26, 200])
def test_awkward_class_names_are_drawn_as_text_and_do_not_collide(k):
    figure = Figure(figsize=(8.6, 4.2), layout="constrained")
    names = [f"$\\no$ {number}" for number in range(k)]
    ax = plot_confusion(np.eye(k), names, title="$x_$", ax=figure.subplots())
    FigureCanvasAgg(figure).draw()
    boxes = [tick.get_window_extent() for tick in ax.get_yticklabels()]
    assert all(upper.y0 > lower.y1 - 2 for upper, lower in pairwise(boxes))
    assert len(ax.texts) == (4 if k == 2 else k if k <= 12 else 0)


def test_cells_are_shaded_by_their_share_of_the_true_class():
    ax = plot_confusion([[900, 100, 0], [1, 9, 0], [0, 0, 0]], "abc", title="", ax=Figure().gca())
    colors = ax.images[0].get_array()
    assert colors[0, 0].tolist() == colors[1, 1].tolist()
    assert colors[0, 1].tolist() == colors[1, 0].tolist()
    assert colors[2].min() == 1


def test_long_names_keep_the_ends_that_tell_them_apart():
    names = [f"a class with a very long name, number {number}" for number in (1, 2)]
    ax = plot_confusion(np.eye(2), names, title="", ax=Figure().subplots())
    shown = [tick.get_text() for tick in ax.get_yticklabels()]
    assert shown[0] != shown[1]
    assert max(map(len, shown)) <= 22
