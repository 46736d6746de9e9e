import numpy as np
import pytest
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score
from sklearn.neighbors import KNeighborsClassifier
from statsmodels.stats.multitest import multipletests

from btsvm.study import Trial, run_folds
from btsvm.verdict import class_advice, rival_tests, verdict
from tests.worlds import clinic, drift, patients


def trial_with(classes=("a", "b"), **mistakes):
    """Five folds of 100 rows, in which each model makes the given numbers of mistakes."""
    y, rows = np.resize(np.array(classes, dtype=object), 500), np.arange(500)
    predictions = {
        name: np.where(rows % 100 < np.repeat(counts, 100), np.roll(y, 1), y)[None]
        for name, counts in mistakes.items()
    }
    return Trial(y, predictions, [(np.setdiff1d(rows, t), t) for t in rows.reshape(5, 100)])


MISTAKES = {
    "ensemble": [20, 22, 18, 21, 19],
    "weak": [40, 41, 39, 43, 37],
    "strong": [5, 6, 4, 5, 5],
    "close": [22, 23, 21, 21, 23],
}


def test_the_tests_agree_with_the_formula_and_with_statsmodels():
    tests = rival_tests(trial_with(**MISTAKES))
    gaps = (np.array(list(MISTAKES.values()))[1:] - MISTAKES["ensemble"]) / 100
    error = np.sqrt((1 / 5 + 1 / 4) * gaps.var(axis=1, ddof=1))
    p = 2 * stats.t.sf(abs(gaps.mean(axis=1)) / error, 4)
    np.testing.assert_allclose(tests["difference"], gaps.mean(axis=1))
    np.testing.assert_allclose(tests["high"], gaps.mean(axis=1) + stats.t.ppf(0.975, 4) * error)
    np.testing.assert_allclose(tests["holm_p"], multipletests(p, method="holm")[1])


def test_the_paragraph_gives_wins_losses_and_open_questions():
    text = verdict(trial_with(**MISTAKES))
    assert "500 rows in 2 classes and 1×5" in text
    assert "80.0% right (95% interval 77.1% to 82.9%)" in text
    assert "is clearly above the 50.0%" in text
    assert "beats weak (by 20.0 points); it loses to strong (by 15.0 points)" in text
    assert "cannot be told apart from close" in text
    assert "up to 4.9 points" in text


def test_a_win_must_survive_holm():
    lucky = [23, 24, 22, 22, 24]
    assert "beats" in verdict(trial_with(ensemble=MISTAKES["ensemble"], lucky=lucky))
    twins = dict.fromkeys("abc", MISTAKES["ensemble"])
    assert "beats" not in verdict(trial_with(ensemble=MISTAKES["ensemble"], lucky=lucky, **twins))


def test_a_test_that_cannot_be_made_gives_a_sentence():
    trial = trial_with(ensemble=[0] * 5, steady=[3] * 5, twin=[0] * 5)
    assert rival_tests(trial).loc["steady"].isna().tolist() == [False, True, True, True, True]
    text = verdict(trial)
    assert "these folds give no interval" in text
    assert "steady (by 3.0 points) by the same amount in every fold" in text
    assert "cannot be told apart from twin" in text


def test_a_model_no_better_than_guessing_is_called_so():
    assert "not clearly above" in verdict(trial_with(ensemble=[45, 52, 48, 50, 44]))


def test_an_unknown_model_is_refused():
    with pytest.raises(ValueError, match="model must be one of 'ensemble'"):
        verdict(trial_with(**MISTAKES), "forest")


def test_small_classes_are_named_and_stay_text():
    advice = class_advice(["big"] * 9 + ["<i>"] * 2 + ["few"] * 4 + ["one"])
    assert "Classes '<i>', 'few' have fewer rows than the 5 folds" in advice
    assert "Class 'one' has only one row" in advice
    assert "&lt;i&gt;" in advice._repr_html_()
    assert "Class 7 has only one row" in class_advice([1] * 5 + [7])


def test_no_labels_are_refused():
    with pytest.raises(ValueError, match="one label for each row"):
        class_advice([])


def test_with_no_favourite_all_pairs_are_tested_under_holm():
    trial = trial_with(first=MISTAKES["ensemble"], **dict(list(MISTAKES.items())[1:]))
    tests = rival_tests(trial)
    raw = [trial.compare(a, b).p_value for a, b in tests.index]
    assert len(set(map(frozenset, tests.index))) == 6
    np.testing.assert_allclose(tests["holm_p"], multipletests(raw, method="holm")[1])
    text = verdict(trial)
    assert "strong 95.0% (95% interval" in text and "for 6 pairs" in text
    assert "first beats weak (by 20.0 points)" in text
    assert "weak loses to strong (by 35.0 points)" in text
    assert "first cannot be told apart from close" in text


def test_equivalence_is_two_one_sided_tests():
    trial = trial_with(ensemble=MISTAKES["ensemble"], close=MISTAKES["close"])
    gaps = np.subtract(MISTAKES["close"], MISTAKES["ensemble"]) / 100
    edge = gaps.mean() + stats.t.ppf(0.95, 4) * np.sqrt((1 / 5 + 1 / 4) * gaps.var(ddof=1))
    assert "it is equivalent to close" in verdict(trial, margin=edge + 1e-6)
    assert "equivalent" not in verdict(trial, margin=edge - 1e-6) + verdict(trial)
    twins = trial_with(ensemble=[0] * 5, twin=[0] * 5)
    assert ["equivalent" in verdict(twins, margin=m) for m in (0.005, 0.01)] == [False, True]
    for margin in (0, 2, "2%"):
        with pytest.raises(ValueError, match="margin must be"):
            verdict(trial, margin=margin)


RIVALS = {"balanced": LogisticRegression(class_weight="balanced"), "near": KNeighborsClassifier()}


def test_the_verdict_opens_with_the_right_doubt_and_claims_no_skill():
    X, y = clinic()
    rows = np.tile(np.arange(30), 5)
    for opening, table in {
        "Column 'patient' seems to mark groups": patients(),
        "Column 'dose' may be a leak": (X.assign(dose=(y == "ill") * 5.0), y),
        "120 of the 150 rows are duplicates": (X.iloc[rows], y.iloc[rows]),
        "Column 'seen' holds dates": drift(),
    }.items():
        text = verdict(run_folds({"guess": DummyClassifier()}, *table, n_repeats=1))
        assert text.startswith(opening) and "do not trust" in text and "above" not in text


def test_the_verdict_names_the_folds_and_what_it_assumed():
    text = verdict(run_folds(RIVALS, *patients(), groups="patient"))
    assert "4×5 folds that keep the rows of each 'patient' together (60 groups)" in text
    assert "None is clearly above the 50.0%" in text and "the groups are independent" in text
    text = verdict(run_folds(RIVALS, *drift(), time="seen"))
    assert "5 folds that go forward in 'seen'" in text and "stratified" not in text
    assert "under fast drift" in text
    assert "With 40 rows in the rarest" in verdict(run_folds(RIVALS, *clinic(), n_repeats=1))
    assert "fewer than 20 groups" in verdict(run_folds(RIVALS, *patients(0, 10), groups="patient"))


def test_a_missed_class_is_named_whatever_the_measure():
    trial = run_folds(RIVALS, *clinic(), n_repeats=2)
    recall = recall_score(np.tile(trial.y, 2), trial.predictions["near"].ravel(), pos_label="ill")
    missed = f"Class 'ill' is mostly missed by near (recall {recall:.2f})."
    assert missed in verdict(trial, "balanced") and missed in verdict(trial.rescored("roc_auc"))
    assert "Accuracy hides that" in verdict(trial)
    text = verdict(trial.rescored("recall", "ill"), "balanced")
    assert "Always saying 'ill' scores 1.000. Recall can be bought at the cost of precision" in text


@pytest.mark.parametrize(
    ("scoring", "guesser"),
    [
        *[(name, {}) for name in ["balanced_accuracy", "matthews_corrcoef", "roc_auc"]],
        *[(name, {}) for name in ["average_precision", "neg_log_loss", "neg_brier_score"]],
        *[(name, {"strategy": "constant", "constant": "ill"}) for name in ["precision", "f1"]],
    ],
)
def test_the_baseline_is_what_a_model_that_ignores_the_features_scores(scoring, guesser):
    models = {"guess": DummyClassifier(**guesser)}
    trial = run_folds(models, *clinic(), n_repeats=1, scoring=scoring, pos_label="ill")
    assert f"not above the {trial.fold_scores['guess'].mean():.3f} of" in verdict(trial)


def test_folds_that_bend_a_measure_are_owned_up_to():
    X, y = clinic(n_rows=60, share=0.05)
    assert "In 2 of the 5 folds a class is not in the test set" in verdict(
        run_folds(RIVALS, X, y, n_repeats=1, scoring="balanced_accuracy")
    )
    late = np.arange(60) >= 15
    assert "In 1 of the 5 folds the training rows held one class" in verdict(
        run_folds(RIVALS, X, late, time=np.arange(60))
    )


def test_doubts_beyond_the_sixth_are_named_even_as_column_0():
    X, y = drift()
    leaks = [(y == "ill") * dose for dose in range(1, 7)]
    table = np.column_stack([X["seen"].astype(str), X["x0"], *leaks])
    assert "doubts about 0 too" in verdict(run_folds({"guess": DummyClassifier()}, table, y))
