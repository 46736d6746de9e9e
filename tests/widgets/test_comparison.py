import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep

from btsvm.comparison import friedman
from btsvm.plots.comparison import plot_alarms, plot_critical_difference
from btsvm.plots.style import RIGHT, WRONG
from btsvm.widgets.comparison import AlarmExplorer, GapExplorer
from tests.support import at_every_end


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
    rng = np.random.default_rng(0)
    equal = rng.normal(0.7, 0.02, (60, 2, 1, 1)) + rng.normal(0, 0.05, (60, 2, 4, 5))
    worlds = {"equally good": equal, "A is better": equal + np.reshape([0.06, 0], (2, 1, 1))}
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


def test_only_broken_promises_are_red_and_shared_axes_keep_their_order():
    rates = pd.Series({"honest": 0.04, "eager": 0.5})
    left, right = Figure().subplots(1, 2, sharey=True)
    plot_alarms(rates, alpha=0.05, ax=left)
    plot_alarms(rates, ax=right)
    colors = [to_hex(bar.get_facecolor()).upper() for bar in [*left.patches, *right.patches]]
    assert colors == [RIGHT, WRONG, RIGHT, RIGHT]
    assert left.yaxis_inverted()


@pytest.mark.parametrize(("n", "k"), [(2, 2), (7, 5), (30, 9)])
def test_critical_difference_bars_join_just_the_models_that_cannot_be_told_apart(n, k):
    scores = np.random.default_rng(0).normal(np.arange(k), 1.5, size=(n, k))
    ranking = friedman(pd.DataFrame(scores, columns=[rf"$\model{i}$" for i in range(k)]))
    ax = plot_critical_difference(ranking, ax=Figure().subplots())
    FigureCanvasAgg(ax.figure).draw()
    bars = [line.get_xdata() for line in ax.lines if line.get_linewidth() == 5]
    for first in ranking.mean_ranks:
        for second in ranking.mean_ranks[ranking.mean_ranks > first]:
            joined = any(low <= first and second <= high for low, high in bars)
            assert joined == (second - first <= ranking.critical_difference)
    assert len(ax.texts) == k + 1


def test_a_perfect_score_on_many_rows_is_not_blamed_on_the_sample():
    explorer = GapExplorer()
    explorer.set(total_a=9000, total_b=9000, accuracy_a=1)
    assert "A has no wrong rows" in explorer.report and "small" not in explorer.report
    assert explorer._gap.get_title() == "Too few wrong rows to trust"
