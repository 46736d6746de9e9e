import pandas as pd
from pytest import approx

from btsvm.plots.ensemble import plot_ballots, plot_gain
from tests.plots.reading import curves, texts


def test_each_curve_of_the_gain_carries_its_name(ax):
    scores = pd.DataFrame({"plain vote": [0.5, 0.7], "weighted": [0.6, 0.8]}, [15, "all"])
    plot_gain(scores, title="", ax=ax)
    assert curves(ax) == {"plain vote": [[0, 0.5], [1, 0.7]], "with step 4": [[0, 0.6], [1, 0.8]]}
    assert texts(ax.get_xticklabels()) == ["15", "all"]


def test_each_class_has_a_block_for_each_vote_first_equal_and_then_weighted(ax):
    plot_ballots(["c", "a", "c", "c"], [1, 5, 3, 1], ["a", "b", "c"], title="", ax=ax)
    names, drawn = texts(ax.get_yticklabels()), {}
    for blocks, text in zip(ax.containers, ax.texts, strict=True):
        place = blocks[0].get_center()[1]
        assert text.get_position()[1] == approx(place)
        drawn[names[round(place)] + text.get_text()] = [round(b.get_width(), 9) for b in blocks]
    assert drawn == {
        "a 25% of the votes": [0.25],
        "a 50% of the weight": [0.5],
        "c 75% of the votes": [0.25] * 3,
        "c 50% of the weight": [0.3, 0.1, 0.1],
    }
