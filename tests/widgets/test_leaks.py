import numpy as np
import pytest
from pytest import approx

from btsvm.datasets.clinics import draw_visits, visit_scores
from btsvm.plots.style import class_colors
from btsvm.widgets.leaks import GroupExplorer
from tests.support import at_every_end
from tests.widgets.frames import frame


@pytest.fixture(scope="module")
def explorer():
    return GroupExplorer(n_trials=2)


def scores(n_visits, likeness):
    seeds = np.random.SeedSequence(0).spawn(2)
    return sum(visit_scores(n_visits, likeness, seed) for seed in seeds) / 2


def test_the_read_out_follows_every_control(explorer):
    for _ in at_every_end(explorer):
        for model, row in scores(explorer["n_visits"], explorer["likeness"]).iterrows():
            said = "shuffled {:.2f}, by patient {:.2f}, truth {:.2f}".format(*row)
            assert f"{model.capitalize()}: {said}." in explorer.report


def test_each_curve_is_its_models_and_wears_the_legends_colour(explorer):
    explorer.set(n_visits=10, likeness=0.2)
    key = explorer._figure.axes[2].get_legend().get_lines()
    ways = {line.get_color(): line.get_label() for line in key}
    with frame(explorer) as (plane, *panels):
        for ax in panels:
            model, (*curves, dots) = ax.get_title().lower(), ax.lines
            assert len(curves) == 3
            for curve in curves:
                right = [
                    scores(10, x).loc[model, ways[curve.get_color()]] for x in curve.get_xdata()
                ]
                assert curve.get_ydata() == approx(right)
            assert dots.get_xydata().tolist() == [[0.2, y] for y in scores(10, 0.2).loc[model]]
        X, y, patient = draw_visits(8, 10, 0.2, 0)
        for number, rows in enumerate(plane.lines[1::2]):
            assert rows.get_xydata() == approx(X[patient == number, :2])
            assert rows.get_color() == class_colors(2)[y[patient == number][0]]
        assert all(plane.viewLim.contains(*row) for row in X[:, :2])
