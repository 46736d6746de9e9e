import pandas as pd
from matplotlib.figure import Figure

from btsvm.plots.curves import plot_curves, plot_draws
from btsvm.plots.style import TEST, TRAIN


def test_each_curve_has_its_own_points_and_only_the_guide_is_dashed():
    curves = {
        "training": pd.Series([0.9, 1], [1, 10]),
        "validation": pd.Series([0.8, 0.6], [2, 20]),
        "$top$": pd.Series([0.95, 0.95], [1, 20]),
    }
    words = {"title": "t", "xlabel": "γ", "ylabel": "accuracy"}
    ax = plot_curves(curves, **words, guide="$top$", log=True, ax=Figure().subplots())
    assert {line.get_label(): line.get_xydata().tolist() for line in ax.lines} == {
        "training": [[1, 0.9], [10, 1]],
        "validation": [[2, 0.8], [20, 0.6]],
        r"\$top\$": [[1, 0.95], [20, 0.95]],
    }
    assert [line.get_linestyle() for line in ax.lines] == ["-", "-", "--"]
    assert [line.get_color() for line in ax.lines[:2]] == [TRAIN, TEST]
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_xscale()) == ("γ", "accuracy", "log")


def test_the_heap_counts_the_draws_and_the_marks_stand_where_told():
    ax = plot_draws([0, 0, 0, 30], [2, 25], title="", xlabel="", ax=Figure().subplots())
    assert {bar.get_x(): bar.get_height() for bar in ax.patches if bar.get_height()} == {
        0: 3,
        29: 1,
    }
    assert [mark[:, 0].tolist() for mark in ax.collections[0].get_segments()] == [[2, 2], [25, 25]]
