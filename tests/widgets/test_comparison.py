import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from btsvm.widgets.comparison import AlarmExplorer, GapExplorer
from tests.plots.reading import points, texts
from tests.support import at_every_end
from tests.widgets.explorers import studies
from tests.widgets.frames import moving


def test_gap_explorer_reports_whole_rows_and_the_verdict_at_every_end():
    explorer = GapExplorer()
    for _ in at_every_end(explorer):
        n_a, n_b = explorer["total_a"], explorer["total_b"]
        a, b = round(explorer["accuracy_a"] * n_a), round(explorer["accuracy_b"] * n_b)
        assert explorer.report.startswith(f"A gets {a:,} of {n_a:,} and B gets {b:,} of {n_b:,}.")
        if min(n_a - a, n_b - b) < 5:
            assert "Use Fisher" in explorer.report
            continue
        alpha = 1 - explorer["confidence"]
        low, high = confint_proportions_2indep(a, n_a, b, n_b, method="wald", alpha=alpha)
        assert f"to {max(high, -low):.3f})" in explorer.report
        assert ("not significant" in explorer.report) == (low < 0 < high)


def test_the_gap_crosses_zero_at_40_rows_however_many_b_has():
    explorer = GapExplorer()
    explorer.set(total_a=60)
    assert "which is significant" in explorer.report
    explorer.set(total_a=40, total_b=9000)
    assert "not significant" in explorer.report


def test_alarm_explorer_reports_both_rates_at_every_end():
    worlds = studies()
    explorer = AlarmExplorer(*worlds.values())
    for _ in at_every_end(explorer):
        J = 5 * explorer["repeats"]
        a, b = worlds[explorer["world"]].reshape(60, 2, 20)[:, :, :J].swapaxes(0, 1)
        t, critical = abs(stats.ttest_rel(a, b, axis=1).statistic), stats.t.ppf(0.975, J - 1)
        plain, corrected = np.mean(t > critical), np.mean(t / np.sqrt(1 + J / 4) > critical)
        assert (
            f"{plain:.1%} of them, and the corrected t test in {corrected:.1%}" in explorer.report
        )


@pytest.mark.parametrize("shape", [(9, 2, 10), (9, 3, 2, 5), (0, 2, 2, 5)])
def test_alarm_explorer_names_the_shape_it_needs(shape):
    with pytest.raises(ValueError, match="studies, 2, repeats, folds"):
        AlarmExplorer(np.ones(shape), np.ones(shape))


def test_a_perfect_score_on_many_rows_is_not_blamed_on_the_sample():
    explorer = GapExplorer()
    explorer.set(total_a=9000, total_b=9000, accuracy_a=1)
    assert "A has no wrong rows" in explorer.report and "small" not in explorer.report
    assert explorer._gap.get_title() == "Too few wrong rows to trust"


def test_each_model_has_its_own_interval_and_the_gap_is_a_minus_b():
    explorer = GapExplorer()
    with moving(explorer, total_a=100, accuracy_a=0.7, total_b=400, accuracy_b=0.8) as artists:
        *models, gap, middle = map(points, artists)
    names = texts(explorer._models.get_yticklabels())
    counts = {"A": (70, 100), "B": (320, 400)}
    for interval, (dot,) in zip(models[::2], models[1::2], strict=True):
        correct, total = counts.pop(names[int(dot[1])])
        assert interval[:, 0] == approx(proportion_confint(correct, total, method="wilson"))
        assert (dot[0], interval[0, 1]) == (correct / total, dot[1])
    assert gap[:, 0] == approx(confint_proportions_2indep(70, 100, 320, 400, method="wald"))
    assert middle[0, 0] == approx(-0.1)


def test_each_panel_has_its_tests_intervals_and_dots_on_the_winners():
    explorer = AlarmExplorer(*studies().values())
    a, b = studies()["A is better"].reshape(60, 2, 20)[:40, :, :10].swapaxes(0, 1)
    margin = stats.t.ppf(0.975, 9) * stats.sem(a - b, axis=1)
    with moving(explorer, world="A is better", repeats=2):
        for ax in explorer._axes:
            wider = {"Paired": 1, "Corrected": np.sqrt(1 + 10 / 4)}[ax.get_title().split()[0]]
            ends = (a - b).mean(axis=1)[:, None] + np.outer(wider * margin, [-1, 1])
            assert np.array(ax.collections[0].get_segments())[:, :, 1] == approx(ends)
            winners = np.flatnonzero(ends.prod(axis=1) > 0) + 1
            assert ax.lines[-1].get_xdata().tolist() == winners.tolist()
