import joblib
import numpy as np
from distributed import Client, LocalCluster, get_task_stream

from btsvm import DynamicWeightedEnsemble
from btsvm.datasets import make_toy


def test_a_dask_cluster_does_the_fitting_and_gives_the_same_model():
    X, y = make_toy(spread=2)
    model = DynamicWeightedEnsemble(n_estimators=6, random_state=0)
    here = model.fit(X, y).predict_proba(X)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=2, **options) as cluster,
        Client(cluster),
        get_task_stream() as stream,
        joblib.parallel_config(backend="dask"),
    ):
        there = model.set_params(n_jobs=-1).fit(X, y).predict_proba(X)
    done = [task["key"] for task in stream.data if task["status"] == "OK"]
    assert done and all("fit_tree" in key for key in done)
    np.testing.assert_array_equal(there, here)
