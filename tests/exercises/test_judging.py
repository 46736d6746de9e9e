import sys

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from btsvm.exercises._judging import judge


@pytest.mark.parametrize(
    ("exercise", "answers", "verdict"),
    [
        ("2.1", [..., ..., ..., ...], "not tried yet."),
        ("2.1", [0.8, 0.6, ..., ...], "partly done. Still to fill in: f1, f_half."),
        ("2.1", [..., 0.6, 0.686, 0.75], "partly done. Still to fill in: precision."),
        ("2.1", [0.6, ..., ..., ...], "✗ not right yet. precision divides"),
        ("2.4", ["recall", ...], "partly done. Still to fill in: count."),
        ("6.4", [..., np.ones((2, 2)), np.ones((2, 2))], "not tried yet."),
        ("5.3", [lambda margins, order: ...], "not tried yet."),
        ("1.1", [1500, 160, 3, 0.316], "✗ not right yet. n_fits is too high."),
        ("11.2", [roc_auc_score], "✗ not right yet. Your function lets sklearn do the work."),
    ],
)
def test_the_verdict_says_how_far_an_answer_has_come(exercise, answers, verdict):
    assert judge(exercise, answers).startswith(verdict)


def test_watching_a_function_that_fails_leaves_no_profiler_behind():
    before = sys.getprofile()
    assert "ZeroDivisionError" in judge("3.2", [lambda *_: 1 / 0])
    assert sys.getprofile() is before
