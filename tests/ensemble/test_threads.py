"""Threads share an ensemble's coefficients and Python's warning filters, and must spoil neither."""

import warnings

import numpy as np
import pytest
from joblib import delayed

from btsvm import BinaryTreeSVC, DynamicWeightedEnsemble
from btsvm._utils.parallel import run_jobs
from btsvm.datasets import make_toy
from btsvm.ensemble._members import TreeVoters

X, y = map(np.asarray, make_toy(80, spread=2))


@pytest.mark.parametrize("routing", ["hard", "soft"])
@pytest.mark.parametrize("kernel", ["rbf", "linear", "laplacian"])
def test_voting_writes_nothing_to_the_coefficients(kernel, routing):
    tree = BinaryTreeSVC(kernel=kernel, routing=routing)
    model = DynamicWeightedEnsemble(tree, n_estimators=3, random_state=0).fit(X, y)
    voters = TreeVoters(model.estimators_, model.estimators_samples_, X, model.classes_)
    duals = voters.machines.duals
    before = duals.data.copy(), duals.indices.copy()
    voters.votes(X)
    np.testing.assert_equal((duals.data, duals.indices), before)


def test_a_filter_that_a_thread_leaves_behind_does_not_outlive_the_jobs():
    # Threads that overlap in `catch_warnings`, as scikit-learn's checks do, leave such filters.
    before = list(warnings.filters)
    run_jobs([delayed(warnings.simplefilter)("ignore")], "Fitting", n_jobs=2, prefer="threads")
    assert warnings.filters == before
