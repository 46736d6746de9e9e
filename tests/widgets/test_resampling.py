import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from pytest import approx
from sklearn.neighbors import NearestCentroid

from btsvm.datasets.worlds import NearestMean, draw_rows, hold_out_errors, true_accuracy
from btsvm.plots.resampling import plot_errors, plot_splits
from btsvm.widgets.resampling import HoldOutExplorer
from tests.support import at_every_end
from tests.widgets.frames import moving


def test_the_explorer_reports_the_bias_and_spread_at_every_end():
    explorer = HoldOutExplorer(n_trials=6)
    for _ in at_every_end(explorer):
        n, rng, errors = explorer["n_rows"], np.random.default_rng(0), []
        cut = n * explorer["percent"] // 100
        for X, y in (draw_rows(n, rng) for _ in range(6)):
            estimate = NearestCentroid().fit(X[:cut], y[:cut]).score(X[cut:], y[cut:])
            errors.append(100 * (estimate - true_accuracy(NearestMean().fit(X, y))))
        said = [float(number) for number in re.findall(r"[-+]?\d+\.\d", explorer.report)]
        assert said == approx([np.mean(errors), np.std(errors, ddof=1)], abs=0.051)
        assert f"Train on {cut} rows, test on {n - cut}." in explorer.report
        assert ("floor" in explorer.report) == (n - cut < 30)


def test_plot_splits_gives_each_row_its_role():
    splits = [([0, 0, 0], [1], [3]), ([3], [0], [1, 2])]
    ax = plot_splits(splits, title="", ax=Figure().subplots())
    assert ax.collections[0].get_array().filled(-1).tolist() == [[0, 1, -1, 2], [1, 2, 2, 0]]
    assert [key.get_text() for key in ax.get_legend().texts] == ["train", "validation", "test"]
    assert [(text.get_position(), text.get_text()) for text in ax.texts] == [((0, 1), "3")]


def test_plot_splits_refuses_no_splits():
    with pytest.raises(ValueError, match="train, test"):
        plot_splits([], title="")


def test_plot_errors_marks_each_method_at_its_bias():
    errors = pd.DataFrame({"low": [-6, -2, -1], "high": [0, 1, 5]})
    ax = plot_errors(errors, title="", ax=Figure().subplots())
    (bars,) = [artist for artist in ax.collections if artist.get_label() == "bias"]
    assert [bar[0, 1] for bar in bars.get_segments()] == [-3, 2]
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["low", "high"]


@pytest.mark.parametrize("percent", [70, 95])
def test_each_estimate_is_in_a_bar_or_counted_as_cut(percent):
    explorer = HoldOutExplorer(n_trials=100)
    errors = hold_out_errors(60, [60 * percent // 100], n_trials=100, random_state=0).to_numpy()
    with moving(explorer, n_rows=60, percent=percent) as artists:
        said = [one.get_text().strip() for one in artists if isinstance(one, Text)]
    cut = np.sum(np.abs(errors) > 0.4)
    assert (cut > 0) == (percent == 95)
    assert said == ([f"{cut} beyond ±40"] if cut else [])
