import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from btsvm.intervals import (
    clopper_pearson,
    corrected_interval,
    coverage,
    rows_needed,
    wald,
    wilson,
)

seeded = settings(derandomize=True, deadline=None, max_examples=60)
every_method = pytest.mark.parametrize("method", [wilson, wald, clopper_pearson])
counts = st.integers(1, 100_000).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))
levels = st.floats(0.01, 0.9999)


@pytest.mark.parametrize(
    ("method", "confidence", "ends"),
    [
        (wilson, 0.95, (0.711171, 0.866633)),
        (wilson, 0.99, (0.679826, 0.882841)),
        (wald, 0.95, (0.721601, 0.878399)),
        (clopper_pearson, 0.95, (0.708157, 0.873344)),
    ],
)
def test_80_of_100(method, confidence, ends):
    assert method(80, 100, confidence) == pytest.approx(ends, abs=1e-6)


def test_newcombes_published_example():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)


@pytest.mark.parametrize(
    ("method", "name"), [(wilson, "wilson"), (wald, "normal"), (clopper_pearson, "beta")]
)
@seeded
@given(counts, levels)
def test_agrees_with_statsmodels(method, name, count, level):
    expected = proportion_confint(*count, alpha=1 - level, method=name)
    assert method(*count, level) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("method", "name"), [(wilson, "wilson"), (clopper_pearson, "exact")])
@pytest.mark.parametrize("count", [(0, 7), (1, 7), (29, 30), (640, 1000)])
def test_agrees_with_scipy(method, name, count):
    assert method(*count) == pytest.approx(stats.binomtest(*count).proportion_ci(method=name))


@every_method
@seeded
@given(counts, levels)
def test_holds_its_estimate_within_0_and_1(method, count, level):
    low, high = method(*count, level)
    assert 0 <= low <= count[0] / count[1] <= high <= 1


@every_method
@seeded
@given(counts, levels)
def test_the_error_rate_has_the_mirrored_interval(method, count, level):
    correct, total = count
    low, high = method(correct, total, level)
    assert method(total - correct, total, level) == pytest.approx((1 - high, 1 - low), abs=1e-9)


@every_method
def test_none_right_and_all_right_reach_exactly_0_and_1(method):
    for total in range(1, 300):
        assert method(0, total).low == 0
        assert method(total, total).high == 1


@every_method
@pytest.mark.parametrize("correct", [57, np.int8(57), 57.0, 0.57 * 100])
def test_any_whole_count_gives_plain_floats(method, correct):
    interval = method(correct, np.int64(100), np.float64(0.95))
    assert interval == method(57, 100)
    assert type(interval.low) is type(interval.high) is float


@every_method
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0.8, 100), "correct must be a count"),
        ((1.0, 100), "looks like an accuracy"),
        ((25.5, 30), "whole number"),
        ((-1, 100), "at least 0"),
        ((np.nan, 100), "correct must be"),
        (("80", 100), "correct must be"),
        ((True, 100), "correct must be"),
        ((100, 80), "at most total"),
        ((0, 0), "total must be .* at least 1"),
        ((80, np.inf), "total must be"),
        ((80, 100, 95), "confidence must .* 0.95"),
        ((80, 100, 1), "confidence must"),
        ((80, 100, 0), "confidence must"),
    ],
)
def test_bad_arguments_are_named(method, arguments, message):
    with pytest.raises(ValueError, match=message):
        method(*arguments)


@pytest.mark.parametrize(
    ("method", "p", "total", "expected"),
    [
        (wald, 0.5, 40, 0.9193),
        (wilson, 0.5, 40, 0.9615),
        (wald, 0.95, 30, 0.7821),
        (wilson, 0.95, 30, 0.9392),
        (clopper_pearson, 0.95, 30, 0.9844),
    ],
)
def test_exact_coverage_by_function_or_name(method, p, total, expected):
    assert coverage(method, p, total) == pytest.approx(expected, abs=5e-5)
    assert coverage(method.__name__, p, total) == coverage(method, p, total)


@every_method
def test_coverage_matches_a_simulation(method):
    draws = np.random.default_rng(0).binomial(25, 0.87, size=5000)
    held = [low <= 0.87 <= high for low, high in (method(draw, 25, 0.9) for draw in draws)]
    assert coverage(method, 0.87, 25, 0.9) == pytest.approx(np.mean(held), abs=0.015)


def test_coverage_takes_many_accuracies():
    truths = pd.Series([0.6, 0, 1, 0.93], index=[3, 1, 0, 2])
    assert coverage(wald, truths, 30).tolist() == [coverage(wald, p, 30) for p in truths]


@seeded
@given(st.integers(0, 1000), st.integers(1, 80), levels)
def test_clopper_pearson_never_covers_less_than_it_promises(thousandths, total, level):
    assert level - 1e-9 <= coverage(clopper_pearson, thousandths / 1000, total, level) <= 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("agresti", 0.5, 10), "method must be one of 'wilson'"),
        ((wald, 80, 10), "p must lie between 0 and 1"),
        ((wald, 0.5, 0), "total must be"),
        ((wald, 0.5, 10, 95), "confidence must"),
    ],
)
def test_coverage_names_a_bad_argument(arguments, message):
    with pytest.raises(ValueError, match=message):
        coverage(*arguments)


@seeded
@given(st.floats(0.001, 0.3), st.floats(0, 1), st.floats(0.8, 0.999))
def test_rows_needed_is_the_first_size_that_is_narrow_enough(margin, accuracy, level):
    def half_width(n):
        low, high = proportion_confint(accuracy * n, n, alpha=1 - level, method="wilson")
        return (high - low) / 2

    rows = rows_needed(margin, accuracy, level)
    assert half_width(rows) <= margin + 1e-12
    assert rows == 1 or half_width(rows - 1) > margin - 1e-12


@pytest.mark.parametrize(
    ("arguments", "name"), [((2,), "margin"), ((0,), "margin"), ((0.02, 80), "accuracy")]
)
def test_rows_needed_names_a_bad_argument(arguments, name):
    with pytest.raises(ValueError, match=f"{name} must"):
        rows_needed(*arguments)


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pd.DataFrame])
def test_corrected_interval_is_the_reference_interval_moved_along(container):
    scores = container([0.82, 0.81, 0.83, 0.80, 0.84])
    interval = corrected_interval(scores, n_train=171.2, n_test=42.8)
    assert interval == pytest.approx((0.8 - 0.009449, 0.8 + 0.049449), abs=1e-6)
    assert type(interval.low) is type(interval.high) is float


def test_corrected_interval_takes_repeats_by_folds():
    scores = np.random.default_rng(0).uniform(0.6, 0.8, size=(4, 5))
    error = stats.sem(scores, axis=None) * np.sqrt(1 + 20 / 4)
    assert corrected_interval(scores, n_train=80, n_test=20, confidence=0.9) == pytest.approx(
        stats.t.interval(0.9, 19, scores.mean(), error)
    )


@seeded
@given(st.lists(st.floats(0, 1), min_size=2, max_size=30), levels)
def test_corrected_interval_holds_the_mean_within_0_and_1(scores, level):
    low, high = corrected_interval(scores, n_train=4, n_test=1, confidence=level)
    assert 0 <= low <= np.mean(scores) <= high <= 1


def test_corrected_interval_of_equal_scores_has_no_width():
    assert corrected_interval([1] * 5, n_train=80, n_test=20) == (1, 1)


@pytest.mark.parametrize(
    ("scores", "n_train", "message"),
    [
        ([0.8], 80, "at least 2"),
        ([0.8, np.nan], 80, "NaN"),
        ([80, 90], 80, "between 0 and 1"),
        ([0.8, 0.9], 0, "n_train must"),
    ],
)
def test_corrected_interval_names_the_cause(scores, n_train, message):
    with pytest.raises(ValueError, match=message):
        corrected_interval(scores, n_train=n_train, n_test=20)


@pytest.mark.parametrize("total", [2 * 10**8, 10**9, 10**12])
@pytest.mark.parametrize("rare", [1, 999, 1000, 1001])
def test_clopper_pearson_on_rare_rows_among_very_many_is_poissons_interval(rare, total):
    expected = stats.gamma.ppf([0.025, 0.975], [rare, rare + 1]) / total
    np.testing.assert_allclose(clopper_pearson(rare, total), expected, rtol=1e-3)
    mirrored = 1 - np.array(clopper_pearson(total - rare, total))[::-1]
    np.testing.assert_allclose(mirrored, expected, rtol=1e-3, atol=2e-16)


def test_clopper_pearson_states_its_limit():
    with pytest.raises(ValueError, match="at most 1,000,000,000,000"):
        clopper_pearson(1, 10**17)
