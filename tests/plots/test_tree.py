from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from btsvm.plots.style import GREY, RIGHT, WRONG
from btsvm.plots.tree import plot_orders, plot_walk


def named(colors):
    names = {RIGHT.lower(): "blue", WRONG.lower(): "red", GREY.lower(): "grey"}
    return [names[to_hex(color)] for color in colors]


def test_a_narrow_win_is_drawn_as_a_win_and_equal_leads_stack():
    ax = plot_orders([0.3, -0.3, 0, 0.1 + 0.2, 4], title="", ax=Figure().subplots())
    (dots,) = ax.collections
    assert dots.get_offsets().tolist() == [[-0.3, 1], [0, 1], [0.3, 1], [0.3, 2], [4, 1]]
    assert named(dots.get_facecolors()) == ["red", "grey", "blue", "blue", "blue"]


def test_only_the_first_wrong_claim_takes_the_row():
    ax = plot_walk("abcd", [-1, 0.2, 0.5, 1], truth="d", title="", ax=Figure().subplots())
    assert named(bar.get_facecolor() for bar in ax.containers[0]) == ["grey", "red", "grey", "blue"]
    assert ax.texts[-1].get_text() == "never asked"
