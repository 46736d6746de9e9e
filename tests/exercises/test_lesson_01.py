import numpy as np
import pytest
from sklearn.model_selection import KFold, ShuffleSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from btsvm.exercises import check
from tests.support import advice_on


def shuffled_folds(n, k):
    return KFold(k, shuffle=True, random_state=3).split(range(n))


def drops_the_remainder(n, k):
    tests = np.random.default_rng(0).permutation(n)[: n - n % k].reshape(k, -1)
    return [(np.setdiff1d(range(n), test), test) for test in tests]


def without_copies(X, y):
    return cross_val_score(KNeighborsClassifier(1), X, y).mean()


def copies_first(X, y):
    X, y = np.vstack([X, X[y == 1]]), np.concatenate([y, y[y == 1]])
    folds = KFold(5, shuffle=True, random_state=0)
    return cross_val_score(KNeighborsClassifier(1), X, y, cv=folds).mean()


@pytest.mark.parametrize(
    ("exercise", "answers", "advice"),
    [
        ("1.1", (5, 160, 3, 0.316), "only one repeat"),
        ("1.1", (15, 40, 3, 0.316), "size of a test fold"),
        ("1.1", (15, 160, 15, 0.316), "only one fold"),
        ("1.1", (15, 160, 3, 0.368), "limit for large n"),
        ("1.2", (lambda n, k: KFold(k).split(range(n)),), "Shuffle first"),
        ("1.2", (lambda n, k: ShuffleSplit(k, random_state=0).split(range(n)),), "exactly once"),
        ("1.2", (drops_the_remainder,), "n = 23"),
        ("1.2", (lambda n, k: [pair[::-1] for pair in shuffled_folds(n, k)],), "(train, test)?"),
        ("1.2", (lambda n, k: [(range(n), b) for _, b in shuffled_folds(n, k)],), "in both"),
        ("1.3", (0.5,), "each contest's best"),
        ("1.3", (0.8,), "too high"),
        ("1.4", (copies_first,), "skill in noise"),
        ("1.4", (lambda X, y: 0.5,), "misses real skill"),
        ("1.5", (180, "outer"), "refit"),
        ("1.5", (185, "inner"), "winners' luck"),
        ("1.5", (185, "best"), "one more choice"),
    ],
)
def test_a_typical_slip_gets_its_advice(capsys, exercise, answers, advice):
    assert advice in advice_on(capsys, exercise, *answers)


@pytest.mark.parametrize(("exercise", "answer"), [("1.2", shuffled_folds), ("1.4", without_copies)])
def test_another_fair_method_passes(capsys, exercise, answer):
    check(exercise, answer)
    assert "✓" in capsys.readouterr().out
