from itertools import pairwise

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from btsvm.plots.metrics import plot_confusion
from btsvm.plots.style import RIGHT, WRONG
from tests.plots.reading import colors_of, texts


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


def test_true_classes_run_down_and_mistakes_are_red(ax):
    plot_confusion([[0, 7], [0, 3]], ["cat", "dog"], title="", ax=ax)
    true, predicted = texts(ax.get_yticklabels()), texts(ax.get_xticklabels())
    cells = {text.get_text(): text.get_position() for text in ax.texts}
    assert (true[cells["7"][1]], predicted[cells["7"][0]]) == ("cat", "dog")
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("true class", "predicted class")
    assert colors_of(ax.images[0].get_array()[:, 1].tolist()) == [WRONG, RIGHT]


@pytest.mark.parametrize(("matrix", "cause"), [(np.eye(3), "must be 1×1"), ([[np.nan]], "counts")])
def test_a_bad_matrix_names_its_cause(matrix, cause):
    with pytest.raises(ValueError, match=cause):
        plot_confusion(matrix, "a", title="")
