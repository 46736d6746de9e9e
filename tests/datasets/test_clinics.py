import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm
from sklearn.model_selection import PredefinedSplit, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from btsvm.datasets.clinics import draw_visits, screening_outcomes, visit_scores


@pytest.mark.parametrize("likeness", [0, 0.4, 1])
def test_likeness_is_the_correlation_between_a_patients_visits(likeness):
    X, y, patient = draw_visits(4000, 2, likeness, random_state=0)
    noise = X - 0.5 * y[:, None]
    assert np.array_equal(patient[::2], patient[1::2])
    assert (noise.mean(), noise.var()) == approx((0, 1), abs=0.02)
    assert np.mean(noise[::2] * noise[1::2]) == approx(likeness, abs=0.02)


@pytest.mark.parametrize(
    ("name", "model"),
    [("nearest neighbour", KNeighborsClassifier(1)), ("nearest mean", NearestCentroid())],
)
def test_visit_scores_are_scikit_learns(name, model):
    ours, theirs = [], []
    for seed in range(8):
        X, y, patient = draw_visits(40, 5, 0.7, seed)
        ours.append(visit_scores(5, 0.7, seed).loc[name])
        by_patient = cross_val_score(model, X, y, cv=PredefinedSplit(patient % 5)).mean()
        assert ours[-1]["by patient"] == approx(by_patient)
        shuffled = cross_val_score(model, X, y, cv=StratifiedKFold(shuffle=True, random_state=0))
        truth = model.fit(X, y).score(*draw_visits(2000, 1, 0.7, 99)[:2])
        theirs.append([shuffled.mean(), by_patient, truth])
    assert np.mean(ours, axis=0) == approx(np.mean(theirs, axis=0), abs=0.025)


@pytest.mark.parametrize(("prevalence", "miss_cost"), [(0.05, 9), (0.4, 1)])
def test_screening_outcomes_match_a_crowd(prevalence, miss_cost):
    rng = np.random.default_rng(0)
    ill = rng.random(500_000) < prevalence
    marker = rng.normal(2 * ill)
    odds = prevalence * norm.pdf(marker, 2) / ((1 - prevalence) * norm.pdf(marker))
    for threshold, row in screening_outcomes([0.1, 0.6], prevalence, miss_cost).iterrows():
        flag = odds / (1 + odds) >= threshold
        cost = np.mean(miss_cost * (ill & ~flag) + (~ill & flag))
        counted = [flag[ill].mean(), 1 - flag[~ill].mean(), ill[flag].mean(), cost]
        assert row.tolist() == approx(counted, abs=0.01)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: draw_visits(0, 1, 0.5), "n_patients"),
        (lambda: visit_scores(3, 95), "likeness"),
        (lambda: screening_outcomes([0.5], 5, 1), "strictly between"),
        (lambda: screening_outcomes([1], 0.5, 1), "strictly between"),
        (lambda: screening_outcomes([0.5], 0.5, -1), "miss_cost"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
