import pandas as pd
import pytest
from matplotlib.figure import Figure

from btsvm.plots.resampling import plot_errors, plot_splits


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
