import numpy as np
from matplotlib.figure import Figure
from pytest import approx

from btsvm.plots.plane import plot_lines


def test_rows_sit_under_their_label_and_each_line_is_where_its_score_is_zero():
    lines = {"upright": ([2, 0], -7), "slanting": ([1, 3], -50)}
    ax = plot_lines([[0, 1], [4, 3], [1, 2]], [-1, 1, -1], lines, title="", ax=Figure().subplots())
    rows = {dots.get_label(): dots.get_offsets().tolist() for dots in ax.collections}
    assert rows == {"$-1$": [[0, 1], [1, 2]], "$+1$": [[4, 3]]}
    assert [line.get_label() for line in ax.lines] == list(lines)
    for line, (w, b) in zip(ax.lines, lines.values(), strict=True):
        assert np.array([line.get_xy1(), line.get_xy2()]) @ w + b == approx([0, 0])
    assert ax.get_ylim()[1] < 4
