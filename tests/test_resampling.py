import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.sparse import csr_array
from sklearn.datasets import load_iris
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from btsvm.datasets import load_glass
from btsvm.resampling import OutOfBag, bootstrap_632

IRIS = load_iris(return_X_y=True)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(2, 40), st.integers(0, 1000))
def test_the_test_rows_are_exactly_those_never_drawn(n, seed):
    splits = list(OutOfBag(5, seed).split(range(n)))
    assert len(splits) == 5
    for train, test in splits:
        assert len(train) == n
        assert test.tolist() == sorted(set(range(n)) - set(train))


def test_a_draw_that_leaves_no_row_out_is_made_again():
    assert [len(test) for _, test in OutOfBag(50, 0).split([[0], [1]])] == [1] * 50


def test_about_one_row_in_e_is_left_out():
    shares = [len(test) / 500 for _, test in OutOfBag(200, 0).split(np.zeros(500))]
    assert np.mean(shares) == approx(1 / np.e, abs=0.004)


def test_a_seed_repeats_the_draws_and_no_seed_does_not():
    def draws(splitter):
        return [train.tolist() for train, _ in splitter.split(range(50))]

    seeded, free = OutOfBag(3, 0), OutOfBag(3)
    assert draws(seeded) == draws(seeded)
    assert draws(free) != draws(free)


def test_it_is_a_scikit_learn_splitter():
    splitter = OutOfBag(4, random_state=0)
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [3, 140]}, cv=splitter)
    assert search.fit(*IRIS).best_params_ == {"n_neighbors": 3}
    assert search.n_splits_ == 4
    assert repr(splitter) == "OutOfBag(n_repeats=4, random_state=0)"


@pytest.mark.parametrize("model", [GaussianNB(), DecisionTreeClassifier(random_state=0)])
def test_the_corrections_follow_the_published_formulas_in_error_rates(model):
    X, y = (part.to_numpy() for part in load_glass())
    found = bootstrap_632(model, X, y, n_repeats=10, random_state=0)
    held_out = 1 - cross_val_score(model, X, y, cv=OutOfBag(10, 0)).mean()
    predicted = model.fit(X, y).predict(X)
    apparent = np.mean(predicted != y)
    no_information = np.mean(y[:, None] != predicted[None, :])
    assert apparent < held_out < no_information
    weight = 0.632 / (1 - 0.368 * (held_out - apparent) / (no_information - apparent))
    errors = [held_out, *((1 - w) * apparent + w * held_out for w in (0.632, weight))]
    assert list(found) == approx([1 - error for error in errors])


def test_a_memoriser_that_is_worse_than_chance():
    # Each row's nearest neighbours are of the other class.
    X, y = np.arange(40.0)[:, None], np.arange(40) % 2
    found = bootstrap_632(KNeighborsClassifier(1), X, y, n_repeats=10, random_state=0)
    assert found.out_of_bag < 0.5
    assert found.point632_plus == approx(0.632 * found.out_of_bag + 0.368 * 0.5)


@pytest.mark.parametrize("y", [[0] * 15 + [1] * 5, ["a"] * 20])
def test_a_constant_classifier_gets_no_overfitting_correction(y):
    found = bootstrap_632(DummyClassifier(), np.zeros((20, 1)), y, n_repeats=20, random_state=0)
    assert 0.6 < found.point632_plus <= 1
    assert found.point632_plus == found.point632


def test_a_draw_of_one_class_does_not_crash_a_classifier_that_needs_two():
    X, y = np.arange(8.0)[:, None], np.array([0] * 7 + [1])
    assert any(not y[train].any() for train, _ in OutOfBag(20, 0).split(X))
    assert 0.5 < bootstrap_632(SVC(), X, y, n_repeats=20, random_state=0).out_of_bag < 1


def test_the_estimator_is_cloned():
    model = GaussianNB()
    bootstrap_632(model, *IRIS, n_repeats=2)
    assert not hasattr(model, "classes_")


def test_lists_sparse_matrices_and_shuffled_indexes_pair_by_position():
    def run(X, y):
        return bootstrap_632(SVC(kernel="linear"), X, y, n_repeats=3, random_state=0)

    X, y = IRIS
    order = np.random.default_rng(0).permutation(len(y))
    names = pd.Series(np.array(["a", "b", "c"])[y], index=order[::-1])
    assert run(pd.DataFrame(X, index=order), names) == run(X, y)
    assert run(X.tolist(), y.tolist()) == run(X, y)
    assert run(csr_array(X), y) == run(X, y)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: OutOfBag(0), "n_repeats must be a whole number of at least 1"),
        (lambda: next(OutOfBag().split([[1]])), "at least 2 rows"),
        (lambda: bootstrap_632(SVC(), *IRIS, n_repeats=2.5), "n_repeats"),
        (lambda: bootstrap_632(SVC(), [[0], [1]], [0, 1, 1]), "inconsistent numbers of samples"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
