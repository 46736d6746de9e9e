"""What the first release stored still opens, and its calls still give the same numbers.

The files in released/ were written by commit 4ccf5e2, and are never made again.
"""

import gzip
import json
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import InconsistentVersionWarning
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from btsvm import DynamicWeightedEnsemble
from btsvm.datasets import make_toy
from btsvm.study import run_folds
from btsvm.verdict import rival_tests

FOLDER = Path(__file__).with_name("released")
ANSWERS = json.loads((FOLDER / "format-1.json").read_text("utf-8"))
X, y = map(np.asarray, make_toy(60, spread=1.5))
NEW = np.random.default_rng(1).normal(0, 4, (40, 2))


@pytest.fixture
def stored():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", InconsistentVersionWarning)
        return pickle.loads(gzip.decompress((FOLDER / "format-1.pickle.gz").read_bytes()))


def rows_for(model, rows):
    if not hasattr(model, "steps"):
        return rows
    soil = np.where(rows[:, 0] > 1, "dry", "wet")
    return pd.DataFrame({"a": rows[:, 0], "b": rows[:, 1], "soil": soil})


def assert_released_numbers(trial):
    for table, name in [(trial.summary(), "summary"), (rival_tests(trial), "rival_tests")]:
        assert list(table) == list(ANSWERS[name])
        np.testing.assert_allclose(table, pd.DataFrame(ANSWERS[name]))
    assert repr(trial) == ANSWERS["trial"]


@pytest.mark.parametrize("name", ANSWERS["predictions"])
def test_a_stored_model_predicts_as_it_did_and_refits_to_the_same(stored, name):
    model = stored["models"][name]
    assert repr(model)
    refitted = clone(model).fit(rows_for(model, X), y)
    for one in (model, refitted, pickle.loads(pickle.dumps(model))):
        assert "".join(one.predict(rows_for(model, NEW))) == ANSWERS["predictions"][name]


def test_a_stored_ensemble_gives_the_same_shares(stored):
    shares = stored["models"]["ensemble"].predict_proba(NEW)
    np.testing.assert_allclose(shares[:5], ANSWERS["shares"])


def test_a_stored_trial_and_stored_tests_read_as_they_did(stored):
    assert_released_numbers(stored["trial"])
    assert repr(stored["comparison"]) == ANSWERS["comparison"]
    assert stored["ranking"].p_value == pytest.approx(np.exp(-4 / 3))  # χ² = 8/3 on 2 degrees
    assert repr(stored["ranking"]).startswith(ANSWERS["ranking"][:60])


def test_a_call_with_no_new_argument_gives_the_released_numbers():
    models = {
        "ensemble": DynamicWeightedEnsemble(n_estimators=3, random_state=0),
        "Bayes": GaussianNB(),
        "near": KNeighborsClassifier(1),
    }
    assert_released_numbers(run_folds(models, X, y, n_repeats=2))
