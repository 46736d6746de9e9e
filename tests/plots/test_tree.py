from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from btsvm.plots.style import GREY, INK, PALE, RIGHT, WRONG, class_colors
from btsvm.plots.tree import plot_orders, plot_tree, plot_walk
from tests.plots.reading import colors_of, points, texts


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


def test_each_nodes_margin_is_a_bar_beside_its_question(ax):
    plot_walk("ab", [-1, 0.2], truth="b", title="", ax=ax)
    names = texts(ax.get_yticklabels())
    drawn = {names[round(bar.get_center()[1])]: bar.get_width() for bar in ax.containers[0]}
    assert drawn == {"1. a?": -1, "2. b?": 0.2}


def test_each_node_branches_to_its_two_sides_and_unlit_ones_are_pale(ax):
    plot_tree([(["c"], ["a", "b"]), (["b"], ["a"])], list("abc"), title="", lit=[0], ax=ax)
    names = {getattr(text, "xy", text.get_position()): text.get_text() for text in ax.texts}
    branches, leaves = ax.collections
    drawn = [names[tuple(start)] + names[tuple(end)] for start, _, end in branches.get_segments()]
    assert drawn == ["1c", "12", "2b", "2a"]
    assert colors_of(branches.get_colors()) == [INK, INK, PALE, PALE]
    assert [names[tuple(place)] for place in points(leaves)] == list("abc")
    assert colors_of(leaves.get_facecolors()) == class_colors(3)
