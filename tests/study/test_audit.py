import numpy as np
import pandas as pd
import pytest
from sklearn import datasets as sk

from btsvm import datasets
from btsvm.study import audit
from tests.worlds import clinic, drift, patients

seeds = pytest.mark.parametrize("seed", range(3))


def found(X, y, **options):
    return [(doubt.kind, doubt.column) for doubt in audit(X, y, **options)]


@pytest.mark.parametrize(
    "load",
    [
        *(datasets.load_glass, datasets.load_ecoli, datasets.load_car, datasets.load_letter),
        *(sk.load_iris, sk.load_wine, sk.load_digits, sk.load_breast_cancer),
    ],
)
def test_sound_tables_raise_no_doubt(load):
    table = load()
    assert found(*(table if isinstance(table, tuple) else (table.data, table.target))) == []


@seeds
def test_ordinary_columns_and_a_file_sorted_by_class_raise_no_doubt(seed):
    X, y = clinic(seed, share=0.3)
    rng = np.random.default_rng(seed)
    X = X.assign(
        age=(50 + 10 * X["x0"]).round(),
        band=pd.cut(X["x0"], 8).astype(str),
        town=rng.integers(30, size=len(y)).astype(str),
        gappy=X["x1"].mask(rng.random(len(y)) < 0.3),
    )
    order = y.argsort().to_numpy()
    assert found(X.iloc[order], y.iloc[order]) == []


def test_one_of_many_columns_may_match_a_few_labels_by_luck():
    assert found(np.random.default_rng(0).normal(size=(10, 500)), [0, 1] * 5) == []


LEAKS = {
    "a dose": lambda ill, rng: ill * rng.uniform(5, 20, len(ill)),
    "a gap": lambda ill, rng: np.where(ill, rng.normal(size=len(ill)), np.nan),
    "a word": lambda ill, rng: np.where(ill, rng.choice(["ICU", "ward"], len(ill)), "home"),
    "a flag": lambda ill, rng: ill,
    "a code": lambda ill, rng: 2 * rng.integers(4, size=len(ill)) + ill,
}


@pytest.mark.parametrize("n_odd", [0, 1, 4])
@pytest.mark.parametrize("kind", LEAKS)
def test_a_leak_is_found_with_a_few_exceptions(kind, n_odd):
    X, y = clinic(share=0.2)
    ill = (y == "ill").to_numpy() ^ (np.arange(len(y)) < n_odd)
    doubts = audit(X.assign(after=LEAKS[kind](ill, np.random.default_rng(0))), y)
    assert [(doubt.kind, doubt.column) for doubt in doubts] == [("leak", "after")]
    assert "X.drop(columns='after')" in doubts[0].message


@seeds
@pytest.mark.parametrize("spell", [int, float, "P{}".format, lambda n: (n * 37) % 61 + 0.5])
@pytest.mark.parametrize("spread", [0.3, 3])
def test_groups_are_found_whatever_their_type_and_settled_by_groups(seed, spell, spread):
    X, y = patients(seed, spread=spread)
    X["c7"] = X.pop("patient").map(spell)
    assert found(X, y) == [("groups", "c7")]
    assert "groups='c7'" in audit(X, y)[0].message
    assert found(X, y, groups="c7") == []


def test_groups_with_no_column_show_as_clumps():
    X, y = patients()
    groups = X.pop("patient")
    assert found(X, y) == [("groups", None)]
    assert found(X, y, groups=groups) == []
    (doubt,) = audit(X, y, groups=np.arange(len(y)))
    assert "groups that you gave split these clumps" in doubt.message


def test_the_speakers_of_vowel():
    assert found(*datasets.load_vowel()) == [("groups", "speaker")]


def test_small_groups_survive_the_sampling_of_a_large_table():
    X, y = patients(n_patients=10_000, spread=0.1)
    assert found(X, np.random.default_rng(0).permutation(y)) == [("groups", "patient")]


def test_duplicates_even_behind_a_running_number():
    X, y = clinic(n_rows=30, share=0.5)
    rows = np.tile(np.arange(30), 5)
    X, y = X.iloc[rows].assign(number=np.random.default_rng(0).permutation(150)), y.iloc[rows]
    assert found(X, y) == [("duplicates", None)]
    assert "120 of the 150 rows" in audit(X, y)[0].message
    assert found(X, y, groups=rows) == []


@pytest.mark.parametrize(
    "form", [None, "%Y-%m-%d", "%d/%m/%Y", "%Y-%m-%d %H:%M", "%d.%m.%y", "%d %B %Y", "%b %d, %Y"]
)
def test_dates_are_a_doubt_until_they_are_the_time(form):
    X, y = drift()
    dates = X["seen"]
    X["seen"] = dates.dt.strftime(form) if form else dates
    assert found(X, y) == [("time", "seen")]
    assert found(X, y, time=dates) == []


@pytest.mark.parametrize("form", ["12-ABC-{}", "10.20.30.{}", "77-88-{}", "Ward 3, 20{}"])
def test_a_code_that_is_shaped_like_a_date_is_no_doubt(form):
    X, y = clinic()
    assert found(X.assign(code=[form.format(10 + row % 3) for row in range(len(X))]), y) == []


def test_any_cell_can_be_audited():
    X, y = clinic(n_rows=40, share=0.5)
    odd = {"list": [[1]] * 40, "none": None, "inf": np.inf, "big": 2**60 + np.arange(40) % 2}
    assert found(X.assign(**odd, some=pd.array([1, None] * 20)), y) == []
    assert found(np.zeros((40, 2, 2)), y) == found(["some text"] * 40, y) == []
