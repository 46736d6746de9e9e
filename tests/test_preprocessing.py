import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from btsvm.datasets import load_car
from btsvm.preprocessing import preprocessor

TRAIN = pd.DataFrame({"size": [1, 2, np.nan, 9], "soil": ["dry", None, "wet", "wet"]})


def test_all_is_learnt_from_training_rows():
    new = pd.DataFrame({"soil": ["peat", None, "dry"], "size": [None, 3.5, 1000]})
    step = preprocessor().fit(TRAIN)
    sizes = (np.array([2, 3.5, 1000]) - 3.5) / np.std([1, 2, 2, 9])
    np.testing.assert_allclose(step.transform(new), np.c_[sizes, [0, 0, 1], [0, 1, 0]])
    assert step.get_feature_names_out().tolist() == ["size", "soil_dry", "soil_wet"]
    assert preprocessor(clip=2).fit(TRAIN).transform(new)[2, 0] == 2


def test_every_kind_of_column_and_gap():
    table = pd.DataFrame(
        {
            0: pd.array([1, None, 3], dtype="Int64"),
            "flag": [True, False, True],
            "maybe": pd.array([True, None, True], dtype="boolean"),
            "kind": pd.Categorical([1, 2, None]),
            "mixed": ["a", 1, pd.NA],
            "boxed": np.array([1.0, None, 3.0], dtype=object),
            "empty": [None] * 3,
        },
        index=[7, 7, 2],
    )
    Z = preprocessor().fit_transform(table)
    assert Z.shape == (3, 10) and np.isfinite(Z).all()
    np.testing.assert_array_equal(Z[:, 0], Z[:, 1])


def test_selection_keeps_what_parts_the_classes():
    y = np.arange(60) % 2
    noise = np.random.default_rng(0).normal(size=(2, 60))
    table = pd.DataFrame({"flat": 1, "noise": noise[0], "exact": y * 0.1, "hint": y + noise[1] / 2})
    assert preprocessor(n_features=2).fit(table, y).get_feature_names_out().tolist() == [
        "exact",
        "hint",
    ]


def test_one_hot_distance_counts_mismatches():
    cars = load_car()[0][::37]
    Z, text = preprocessor().fit_transform(cars), cars.to_numpy()
    np.testing.assert_array_equal(
        cdist(Z, Z, "sqeuclidean"), 2 * (text[:, None] != text).sum(axis=2)
    )


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        (TRAIN[["size"]], "lacks.*soil"),
        (TRAIN.assign(size="big"), "'size' held numbers.*big"),
        (TRAIN.assign(size=np.inf), "'size' holds an infinite"),
    ],
)
def test_bad_rows_name_their_column(new, cause):
    with pytest.raises(ValueError, match=cause):
        preprocessor().fit(TRAIN).transform(new)


@pytest.mark.parametrize("name", ["clip", "n_features"])
def test_bad_arguments_are_named(name):
    with pytest.raises(ValueError, match=name):
        preprocessor(**{name: 0})
