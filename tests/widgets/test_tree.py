import numpy as np

from benchmarks.plain import PlainTree
from btsvm.datasets import make_toy
from btsvm.plots.plane import make_grid
from btsvm.widgets.tree import PeelingExplorer
from tests.support import at_every_end


def test_every_control_at_its_ends():
    X, y = map(np.asarray, make_toy())
    explorer = PeelingExplorer()
    reports = {(name, value): explorer.report for name, value in at_every_end(explorer)}
    assert "100% of the plane" in reports["nodes", 0]
    assert "trained on 100 rows. 0% of the plane" in reports["nodes", 3]
    assert "100% of the plane" in reports["structure", "balanced"]
    for kernel in ["linear", "rbf"]:
        first, svm = PlainTree(X, y, gamma="scale", kernel=kernel).nodes[0]
        assert f"Node 1 parts {first} from" in reports["kernel", kernel]
        assert f" {1 - svm.predict(make_grid(X, 200)).mean():.0%} of" in reports["kernel", kernel]
