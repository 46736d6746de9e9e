import pandas as pd

from btsvm.plots.many_classes import (
    plot_causes,
    plot_collapse,
    plot_margins,
    plot_remedies,
    plot_seconds,
)
from tests.plots.reading import texts

SCORES = pd.DataFrame({"ceiling": [0.9, 0.3], "skewed": [0.8, 0.2]}, index=[4, 30])


def test_each_models_bars_stand_over_their_numbers_of_classes(ax):
    plot_collapse(SCORES, title="", ax=ax)
    counts = texts(ax.get_xticklabels())
    drawn = {
        bars.get_label(): {counts[round(bar.get_center()[0])]: bar.get_height() for bar in bars}
        for bars in ax.containers
    }
    assert drawn == {"ceiling": {"4": 0.9, "30": 0.3}, "skewed": {"4": 0.8, "30": 0.2}}


def test_refused_rows_are_stacked_on_taken_ones_in_the_legends_colours(ax):
    shares = pd.DataFrame({"taken": [0.0, 0.25], "refused": [0.5, 0.5]})
    plot_causes(shares, [0.1, 0.2], title="", ax=ax)
    taken, refused, _ = ax.figure.legends[0].legend_handles
    assert taken.get_label().startswith("taken") and refused.get_label().startswith("refused")
    drawn = [(patch.get_facecolor(), patch.get_data().values.tolist()) for patch in ax.patches]
    assert drawn == [(refused.get_facecolor(), [0.5, 0.75]), (taken.get_facecolor(), [0, 0.25])]
    assert ax.lines[0].get_xydata().tolist() == [[1, 0.1], [2, 0.2]]


def test_each_nodes_margins_carry_its_name(ax):
    plot_margins([0, 1], {"bold": [1, -2], "silent": [-1, -1]}, title="", ax=ax)
    drawn = {dots.get_label(): dots.get_offsets().tolist() for dots in ax.collections}
    assert drawn == {"bold": [[0, 1], [1, -2]], "silent": [[0, -1], [1, -1]]}


def test_each_remedys_dots_lie_beside_its_name(ax):
    plot_remedies(SCORES, title="", ax=ax)
    names = texts(ax.get_yticklabels())
    drawn = [(names[int(y)], x) for dots in ax.collections for x, y in dots.get_offsets()]
    assert drawn == [("ceiling", 0.9), ("ceiling", 0.3), ("skewed", 0.8), ("skewed", 0.2)]


def test_each_models_time_is_a_bar_beside_its_name(ax):
    plot_seconds(pd.Series({"random trees": 4, "one-vs-one": 0.5}), title="", ax=ax)
    names = texts(ax.get_yticklabels())
    drawn = {names[round(bar.get_center()[1])]: bar.get_width() for bar in ax.patches}
    assert drawn == {"random trees": 4, "one-vs-one": 0.5}
