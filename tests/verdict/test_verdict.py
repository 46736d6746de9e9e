import numpy as np
import openpyxl
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image
from scipy import stats
from statsmodels.stats.multitest import multipletests

from btsvm.study import Trial
from btsvm.verdict import class_advice, rival_tests, save_results, verdict

NAMES = ["=1+1", "<b>$x$", "#N/A", "a\x1bb"]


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


def test_saved_names_are_text_and_saved_numbers_are_right(tmp_path):
    trial = trial_with(NAMES, **MISTAKES)
    run = save_results(trial, Figure((1, 1)), tmp_path / "results")
    book = openpyxl.load_workbook(run / "tables.xlsx")
    assert {cell.data_type for sheet in book for row in sheet.rows for cell in row} == {"s", "n"}
    assert [cell.value for cell in book["confusion"][1]][1:4] == ["#N/A", "<b>$x$", "=1+1"]
    scores = pd.read_excel(run / "tables.xlsx", "scores", engine="calamine", index_col=0)
    np.testing.assert_allclose(scores["accuracy"], [0.8, 0.6, 0.95, 0.78])
    assert (run / "verdict.txt").read_text(encoding="utf-8").strip() == verdict(trial)
    with Image.open(run / "figure.png") as picture:
        assert picture.size == (200, 200)


def test_saving_never_overwrites(tmp_path):
    (tmp_path / "run-9").mkdir()
    (tmp_path / "run-9/verdict.txt").write_text("mine")
    (tmp_path / "run-notes").touch()
    assert save_results(trial_with(**MISTAKES), Figure((1, 1)), tmp_path).name == "run-10"
    assert (tmp_path / "run-9/verdict.txt").read_text() == "mine"
