import pandas as pd

from btsvm.plots.own_data import plot_counts, plot_outliers
from tests.plots.reading import points, texts


def test_the_largest_and_smallest_counts_are_bars_beside_their_names(ax):
    plot_counts(pd.Series({f"class {n}": n for n in range(1, 21)}), title="", ax=ax)
    names = texts(ax.get_yticklabels())
    drawn = [(names[round(bar.get_center()[1])], bar.get_width()) for bar in ax.patches]
    assert drawn == [(f"class {n}", n) for n in [*range(20, 14, -1), *range(6, 0, -1)]]
    assert "top and bottom 6 of 20" in ax.get_xlabel()


def test_only_values_beyond_the_limit_are_crossed_on_their_features_line(ax):
    plot_outliers(pd.DataFrame({"mass": [3, 4], "age": [-5, 0]}), 3, title="", ax=ax)
    names = texts(ax.get_yticklabels())
    near, far = ({(names[round(y)], x) for x, y in points(dots)} for dots in ax.collections)
    assert (near, far) == ({("mass", 3), ("age", 0)}, {("mass", 4), ("age", -5)})
    assert ax.collections[1].get_label() == "clipped"
