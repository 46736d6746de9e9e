import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import make_blobs

from btsvm.study import contenders

MENU = contenders(tuned=True)["ensemble"]["model"].candidates


@pytest.mark.parametrize(("n_classes", "has_every_row"), [(2, False), (10, False), (11, True)])
def test_the_tuned_ensembles_trees_get_every_row_only_past_ten_classes(n_classes, has_every_row):
    X, y = make_blobs(66, centers=n_classes, random_state=0)
    ensemble = clone(MENU["Laplacian"].model).fit(X, y)["dynamicweightedensemble"]
    assert {tree.structure for tree in ensemble.estimators_} == {"random"}
    assert (len(np.unique(ensemble.estimators_samples_[0])) == 66) == has_every_row


def test_the_linear_candidate_is_the_papers_method():
    ensemble = MENU["linear"].model[-1]
    assert (ensemble.estimator.structure, ensemble.bootstrap) == ("skewed", True)
