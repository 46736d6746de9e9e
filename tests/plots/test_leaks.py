import pandas as pd
from matplotlib.figure import Figure
from pytest import approx

from btsvm.plots.leaks import plot_estimates
from btsvm.plots.style import MODEL_COLORS


def test_each_model_has_its_scores_over_the_way_that_gave_them():
    scores = pd.DataFrame({"shuffled": [0.9, 0.8], "truth": [0.6, 0.7]}, ["svm", "mine"])
    ax = plot_estimates(scores, title="", ax=Figure().subplots())
    ways = {tick.get_position()[0]: tick.get_text() for tick in ax.get_xticklabels()}
    drawn = {line.get_label(): {ways[x]: y for x, y in line.get_xydata()} for line in ax.lines}
    assert drawn == scores.to_dict("index")
    assert ax.lines[0].get_color() == MODEL_COLORS["svm"]
    (shade,) = ax.patches
    assert shade.get_x() + shade.get_width() / 2 == approx(1)
