import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.stats import binom
from statsmodels.stats.proportion import proportion_confint

from btsvm.plots.intervals import plot_misses
from btsvm.widgets.intervals import CoverageExplorer, IntervalExplorer
from tests.support import at_every_end

ORACLES = {"Wilson": "wilson", "Wald": "normal", "Clopper–Pearson": "beta"}


def test_interval_explorer_reports_wilsons_interval_at_every_end():
    explorer = IntervalExplorer()
    for _ in at_every_end(explorer):
        total, correct = explorer["total"], explorer["accuracy"] * explorer["total"]
        low, high = proportion_confint(correct, total, 1 - explorer["confidence"], "wilson")
        assert f"{correct:,.0f} of {total:,} rows" in explorer.report
        assert f"{low:.3f} to {high:.3f}" in explorer.report


def test_a_perfect_score_on_few_rows_leaves_room_for_doubt():
    explorer = IntervalExplorer()
    explorer.set(total=20, accuracy=1)
    assert "0.839 to 1.000" in explorer.report
    assert "16.1 points below the measured accuracy and 0.0 above" in explorer.report


def test_coverage_explorer_counts_and_predicts_the_misses_at_every_end():
    explorer = CoverageExplorer()
    for _ in at_every_end(explorer):
        p, total, alpha = explorer["p"], explorer["total"], 1 - explorer["confidence"]
        counts = np.arange(total + 1)
        low, high = proportion_confint(counts, total, alpha, ORACLES[explorer["method"]])
        holds = (low <= p) & (p <= high)
        luck = np.random.default_rng(explorer["batch"]).random(100)
        drawn = np.searchsorted(binom.cdf(counts, total, p), luck)
        assert explorer.report.startswith(f"{holds[drawn].sum()} of these 100")
        assert f"{binom.pmf(counts, total, p) @ holds:.1%} of the time" in explorer.report


def test_misses_on_either_side_are_marked_and_a_touch_is_no_miss():
    intervals = [(0.7, 0.9), (0.6, 0.7), (0.8, 0.9), (1, 1)]
    crosses = plot_misses(intervals, 0.8, ax=Figure().subplots()).lines[-1]
    assert crosses.get_xydata() == pytest.approx(np.array([[2, 0.65], [4, 1]]))
