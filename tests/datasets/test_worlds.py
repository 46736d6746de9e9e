import numpy as np
import pytest
from pytest import approx
from sklearn.neighbors import NearestCentroid

from btsvm.datasets import load_glass
from btsvm.datasets.worlds import NearestMean, draw_rows, hold_out_errors, true_accuracy


def test_nearest_mean_is_scikit_learns_nearest_centroid():
    X, y = load_glass()
    ours, theirs = NearestMean().fit(X, y), NearestCentroid().fit(X, y)
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()
    assert ours.score(X, y) == approx(theirs.score(X, y))


def test_true_accuracy_is_the_accuracy_on_fresh_rows():
    fresh = draw_rows(60_000, random_state=1)
    for n_rows in (2, 15, 150):
        model = NearestMean().fit(*draw_rows(n_rows, random_state=0))
        assert true_accuracy(model) == approx(model.score(*fresh), abs=0.006)


def test_hold_out_is_biased_with_few_training_rows_and_binomial_with_few_test_rows():
    errors = hold_out_errors(150, [15, 140], n_trials=400, random_state=0)
    assert errors[15].mean() < -0.1
    assert errors[140].mean() == approx(0, abs=0.02)
    assert errors[140].std() == approx(np.sqrt(0.79 * 0.21 / 10), rel=0.1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: draw_rows(0), "n_rows"),
        (lambda: true_accuracy(NearestMean()), "fitted to both classes"),
        (lambda: true_accuracy(NearestMean().fit(*load_glass())), "draw_rows"),
        (lambda: hold_out_errors(10, [10]), "between 2 and 9"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
