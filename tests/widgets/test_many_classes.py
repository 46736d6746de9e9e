import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from btsvm import BinaryTreeSVC, hierarchy
from btsvm.datasets import make_simulation
from btsvm.diagnosis import error_causes, simulated_hold_out
from btsvm.plots.many_classes import plot_causes
from btsvm.widgets.many_classes import ManyClassesExplorer
from tests.support import at_every_end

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


def test_refused_rows_are_stacked_on_taken_ones():
    shares = pd.DataFrame({"taken": [0.0, 0.25], "refused": [0.5, 0.5]})
    ax = plot_causes(shares, [0.1, 0.2], title="", ax=Figure(layout="constrained").subplots())
    assert [patch.get_data().values.tolist() for patch in ax.patches] == [[0.5, 0.75], [0, 0.25]]
    assert ax.lines[0].get_xydata().tolist() == [[1, 0.1], [2, 0.2]]


@pytest.fixture(scope="module")
def explorer():
    return ManyClassesExplorer()


def test_the_explorer_opens_on_the_collapse(explorer):
    data = simulated_hold_out(30)
    rival = SVC(kernel="linear").fit(*data[:2]).score(data.X_test, data.y_test)
    assert f"One-vs-one {rival:.3f} (McNemar p < 0.001)" in explorer.report
    assert f"Ceiling {np.mean(data.best == data.y_test):.3f}" in explorer.report


def test_the_explorer_reports_what_a_fresh_tree_does(explorer):
    seen = []
    for _ in at_every_end(explorer):
        chosen = {name: explorer[name] for name in explorer.controls}
        if chosen in seen:
            continue
        seen.append(chosen.copy())
        k = chosen.pop("n_classes")
        X, y, X_test, y_test, _ = simulated_hold_out(k)
        tree = BinaryTreeSVC(kernel="linear", **chosen).fit(X, y)
        predicted = tree.predict(X_test)
        walked = [cause(tree.splits_, *pair) for pair in zip(y_test, predicted, strict=True)]
        taken, refused = walked.count("taken"), walked.count("refused")
        assert explorer.report.startswith(f"Accuracy {walked.count('right') / 1500:.3f}")
        assert f"{taken:,} rows taken, {refused:,} refused" in explorer.report
        assert f" {k - len(np.unique(predicted))} of {k} classes" in explorer.report


def test_a_second_visit_fits_nothing(explorer, monkeypatch):
    opening = explorer.picture
    explorer.set(n_classes=4)
    first_visit = explorer.picture
    monkeypatch.setattr(SVC, "fit", lambda *args, **kwargs: pytest.fail("It was fitted again."))
    explorer.set(n_classes=30)
    assert explorer.picture == opening
    explorer.set(n_classes=4)
    assert explorer.picture == first_visit != opening
    explorer.set(n_classes=30)
