import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics as sk

from btsvm.metrics import by_threshold, confusion, f_beta, per_class, summary

quick = settings(derandomize=True, deadline=None, max_examples=40)
pairs = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=19)
shares = st.floats(0.001, 1)
betas = st.floats(0.1, 10)

MATRIX = np.array([[50, 3, 2], [10, 20, 5], [4, 1, 5]])
TRUE, PREDICTED = np.divmod(np.repeat(np.arange(9), MATRIX.ravel()), 3)
AVERAGES = ["precision", "recall", "f_of_means", "mean_of_f"]


def test_reference_matrix_with_equal_weights():
    found = summary(TRUE, PREDICTED)
    assert found.index.tolist() == ["accuracy", "error_rate", *AVERAGES]
    assert found.tolist() == approx([0.75, 0.25, 0.677083, 0.660173, 0.668521, 0.657616], abs=1e-6)
    assert confusion(TRUE, PREDICTED).to_numpy().tolist() == MATRIX.tolist()


@pytest.mark.parametrize("weights", ["support", {0: 55, 1: 35, 2: 10}, {0: 5.5, 1: 3.5}])
def test_reference_matrix_weighted_by_support(weights):
    found = summary(TRUE, PREDICTED, beta=2, class_weight=weights)[AVERAGES]
    assert found.tolist() == approx([0.763021, 0.75, 0.752568, 0.745646], abs=1e-6)


@quick
@given(pairs, betas, st.booleans(), st.sampled_from([None, [4, 3, 2, 1, 0, 9]]))
@pytest.mark.filterwarnings("ignore:A single label was found")
def test_summary_agrees_with_scikit_learn(rows, beta, weighted, labels):
    true, predicted = zip(*rows, strict=True)
    weights, average = ("support", "weighted") if weighted else (None, "macro")
    found = summary(true, predicted, beta=beta, class_weight=weights, labels=labels)
    expected = sk.precision_recall_fscore_support(
        true, predicted, beta=beta, average=average, labels=labels, zero_division=0
    )
    assert found[["precision", "recall", "mean_of_f"]].tolist() == approx(expected[:3])
    assert found["accuracy"] == approx(sk.accuracy_score(true, predicted))
    assert found.between(0, 1).all()
    assert found["f_of_means"] >= found["mean_of_f"] - 1e-12


@quick
@given(pairs)
def test_swapping_truth_and_prediction_swaps_precision_and_recall(rows):
    true, predicted = zip(*rows, strict=True)
    one, other = per_class(true, predicted), per_class(predicted, true)
    assert one["precision"].tolist() == approx(other["recall"].tolist())
    assert one["f"].tolist() == approx(other["f"].tolist())


@quick
@given(shares, shares, betas)
def test_f_beta_is_a_weighted_harmonic_mean(P, R, beta):
    assert f_beta(P, R, beta) == approx((1 + beta**2) / (1 / P + beta**2 / R))
    assert f_beta(P, R, beta) == approx(f_beta(R, P, 1 / beta))


def test_f_beta_takes_numbers_and_columns():
    assert type(f_beta(0.5, 0.5)) is float
    assert f_beta(0, 0) == 0
    shuffled = pd.Series([0.0, 1.0], index=[1, 0])
    assert f_beta(pd.Series([0.0, 1.0]), shuffled).tolist() == [0, 1]
    assert f_beta([0, 1], 1).tolist() == [0, 1]


def test_no_true_positives_and_a_class_never_predicted_score_zero():
    assert summary([0, 1], [1, 0])[AVERAGES].tolist() == [0, 0, 0, 0]
    assert per_class([0, 1], [0, 0]).loc[1].tolist() == [0, 0, 0, 1]


def test_one_class_in_truth_and_prediction():
    assert summary(["a"] * 3, ["a"] * 3).tolist() == [1, 0, 1, 1, 1, 1]


def test_labels_fix_the_classes_and_their_order():
    assert summary(["a"], ["a"], labels=["a", "b"])["mean_of_f"] == 0.5
    assert confusion(["a"], ["b"], labels=["b", "a"]).to_numpy().tolist() == [[0, 0], [1, 0]]


def test_weights_may_name_a_class_that_a_fold_lacks():
    found = summary([0, 1], [0, 0], class_weight={0: 3, 1: 1, 2: 5})
    assert found["recall"] == 0.75


@pytest.mark.parametrize("names", [[3, 11], ["cat", "dog"], [False, True], [1.0, 2.0]])
@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pd.Categorical, pd.DataFrame])
def test_any_labels_in_any_container(names, kind):
    a, b = names
    table = per_class(kind([a, a, b]), [a, b, b])
    assert table.index.tolist() == names
    assert table["recall"].tolist() == [0.5, 1]


def test_rows_are_paired_by_position():
    true = pd.Series(["a", "b", "c"], index=[2, 0, 1])
    assert summary(true, pd.Series(["a", "b", "c"]))["accuracy"] == 1


def test_by_threshold_agrees_with_scikit_learn_on_tied_scores():
    rng = np.random.default_rng(0)
    true = rng.random(200) < 0.3
    scores = rng.normal(true).round(1)
    P, R, cuts = sk.precision_recall_curve(true, scores)
    table = by_threshold(true, scores, cuts)
    assert table["precision"].to_numpy() == approx(P[:-1])
    assert table["recall"].to_numpy() == approx(R[:-1])
    false_positive_rate, _, cuts = sk.roc_curve(true, scores)
    table = by_threshold(true, scores, cuts)
    assert table["false_positive_rate"].to_numpy() == approx(false_positive_rate)
    counts = by_threshold(true, scores, [0.5]).loc[0.5, ["TN", "FP", "FN", "TP"]]
    assert counts.tolist() == sk.confusion_matrix(true, scores >= 0.5).ravel().tolist()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: f_beta(80, 0.5), "precision must be a share"),
        (lambda: f_beta(0.5, np.nan), "recall must be a share"),
        (lambda: f_beta(0.5, 0.5, beta=0), "beta must be a number above 0"),
        (lambda: f_beta([0.5], [0.5, 0.5]), "differ in shape"),
        (lambda: summary([0, 1], [0]), "differ in length: 2 and 1"),
        (lambda: summary([], []), "one label for each row"),
        (lambda: summary([0, 1], [[0.9, 0.1], [0.2, 0.8]]), "y_pred must be one"),
        (lambda: summary([0, 1], [0.1, 0.8]), "not scores"),
        (lambda: summary(["a", np.nan], ["a", "a"]), "y_true has missing"),
        (lambda: summary([0, 1], ["0", "1"]), "mix text with numbers"),
        (lambda: summary([0, 1], [0, 2], labels=[0, 1]), r"lacks \[2\]"),
        (lambda: summary([0, 1], [0, 1], labels=[0, 1, 1]), "twice"),
        (lambda: summary([0, 1], [0, 1], class_weight="balanced"), "None, 'support' or a dict"),
        (lambda: summary(["cat"], ["cat"], class_weight={"cta": 2}), "names .'cta'."),
        (lambda: summary([0, 1], [0, 1], class_weight={0: -1}), "at least 0"),
        (lambda: summary([0, 1], [0, 1], class_weight={0: 0, 1: 0}), "not all 0"),
        (lambda: by_threshold(["ill", "well"], [1, 0], [0.5]), "True and False"),
        (lambda: by_threshold([1, 0], [1, np.nan], [0.5]), "scores has missing"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
