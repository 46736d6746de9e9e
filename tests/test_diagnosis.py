import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist

from btsvm import hierarchy
from btsvm.datasets import make_simulation
from btsvm.diagnosis import disagreement, error_causes, simulated_hold_out

SPLITS = [(["a"], ["b", "c"]), (["b"], ["c"])]


def cause(splits, true, predicted):
    """Find the node that parts the two labels, and see whether the true leaf hangs from it."""
    for left, right in splits:
        for own, other in [(left, right), (right, left)]:
            if true in own and predicted in other:
                return "refused" if len(own) == 1 else "taken"
    return "right"


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(2, 12), st.booleans(), st.integers(0, 1000))
def test_causes_agree_with_a_walk_down_the_tree(k, halved, seed):
    rng = np.random.default_rng(seed)
    centres = rng.normal(size=(k, 2))
    order = rng.permutation(k).tolist()
    splits = hierarchy.balanced(cdist(centres, centres)) if halved else hierarchy.skewed(order)
    true, predicted = rng.integers(k, size=(2, 40))
    walked = np.array([cause(splits, *pair) for pair in zip(true, predicted, strict=True)])
    table = error_causes(splits, true, predicted)
    assert sorted(table.index) == list(range(k))
    assert table["depth"].is_monotonic_increasing
    for label, row in table.iterrows():
        own = walked[true == label]
        depth = sum(label in left + right for left, right in splits)
        assert row.tolist() == [depth, len(own), sum(own == "taken"), sum(own == "refused")]


@pytest.mark.parametrize("labels", [[True, False], [11, 3], ["b", "a"]])
def test_causes_keep_the_callers_labels_and_pair_by_position(labels):
    first, second = labels
    true = pd.Series([first, first, second], index=[2, 0, 1])
    table = error_causes([([first], [second])], true, pd.Series([first, second, second]))
    assert table["refused"].to_dict() == {first: 1, second: 0}


@pytest.mark.parametrize(
    ("splits", "true", "predicted", "message"),
    [
        ([], ["a"], ["a"], "splits is empty"),
        (SPLITS, ["z"], ["a"], "y_true holds 'z'"),
        (SPLITS, ["a"], [None], "y_pred holds None"),
        (SPLITS, ["a"], ["a", "b"], "1 rows but y_pred has 2"),
        (SPLITS, [["a", "b"]], ["a"], "one column"),
    ],
)
def test_causes_name_bad_input(splits, true, predicted, message):
    with pytest.raises(ValueError, match=message):
        error_causes(splits, true, predicted)


def test_the_hold_out_is_scaled_by_its_training_rows_alone():
    X, y, best = make_simulation(5, random_state=3)
    data = simulated_hold_out(5, random_state=3)
    assert np.allclose(data.X_test, (X[3500:] - X[:3500].mean()) / X[:3500].std(ddof=0))
    assert [*data.y_train, *data.y_test] == y.tolist()
    assert data.best.tolist() == best[3500:].tolist()


def test_disagreement_is_the_mean_hamming_distance_between_members():
    votes = np.random.default_rng(0).integers(3, size=(30, 6))
    assert disagreement(votes) == pytest.approx(pdist(votes.T, "hamming").mean())
    with pytest.raises(ValueError, match="at least 2 members"):
        disagreement(votes[:, :1])
