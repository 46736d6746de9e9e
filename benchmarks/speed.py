"""Measure each speed target beside its rival, and write the table of docs/performance.md."""

import multiprocessing
import os
import platform
import re
import resource
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

import nbformat
import numpy as np
import sklearn
from sklearn.ensemble import BaggingClassifier
from sklearn.metrics import f1_score
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.plain import plain_trees
from btsvm import DynamicWeightedEnsemble
from btsvm.datasets import make_simulation
from btsvm.preprocessing import preprocessor
from btsvm.progress import progress
from tests.course.lab import CHROMIUM, jupyterlab

PAGE = Path(__file__).parents[1] / "docs/performance.md"
ROUNDS = 5
GRID = {
    "threshold": [0.5, 0.6, 0.7, 0.8, 0.9],
    "n_neighbors": [1, 3, 7, 15, 25],
    "n_estimators": [4, 6, 8, 10],
}
Row = tuple[str, str, str, str, str]
ensemble = partial(DynamicWeightedEnsemble, n_estimators=10, random_state=0)

# `interact` draws with the explorer's own code, so only the way to the screen differs.
SLIDER_PAGE = """
import matplotlib.pyplot as plt
from ipywidgets import interact
from btsvm.plots import use_style
from btsvm.widgets import EnsembleExplorer

use_style()
display(EnsembleExplorer())
twin = EnsembleExplorer()
twin.controls["n_neighbors"].unobserve(twin._refresh, "value")

@interact(K=(1, 25))
def draw(K=7):
    twin.set(n_neighbors=K)
    twin._add_axes(plt.figure(figsize=twin._figure.get_size_inches()))
    twin._draw_frame()
    plt.show()
"""


def simulation(n_samples: int = 5000) -> tuple[np.ndarray, ...]:
    X, y, _ = make_simulation(8, n_samples=n_samples, random_state=0)
    cut = n_samples * 7 // 10
    Z = preprocessor().fit(X[:cut]).transform(X)
    return Z[:cut], y.to_numpy()[:cut], Z[cut:], y.to_numpy()[cut:]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(*runners: Callable[[], object]) -> list[float]:
    """Median times. The runners take turns, so a busy moment slows them all alike."""
    times = [[seconds(runner) for runner in runners] for _ in progress(range(ROUNDS), "Rounds")]
    return np.median(times, axis=0).tolist()


def faster(measure: str, ours: float, rival: float, target: float | None) -> Row:
    verdict = f"{target}×: {'met' if rival / ours >= target else 'missed'}" if target else "none"
    return measure, f"{ours:.3g} s", f"{rival:.3g} s", f"{rival / ours:.3g}× as fast", verdict


def fit_and_predict() -> Iterator[Row]:
    X, y, new, _ = simulation()
    ours, threaded = ensemble().fit(X, y), ensemble(n_jobs=2)
    bagged = BaggingClassifier(SVC(), n_estimators=10, random_state=0)
    one, two, plain, bagging = race(
        lambda: ours.fit(X, y),
        lambda: threaded.fit(X, y),
        lambda: plain_trees(X, y, ours.estimators_samples_),
        lambda: bagged.fit(X, y),
    )
    assert np.array_equal(ours.predict_proba(new), threaded.predict_proba(new))
    predicting = race(lambda: ours.predict(new), lambda: bagged.predict(new))
    yield faster("Predict, against `BaggingClassifier(SVC())`", *predicting, 15)
    yield faster("Fit, against the plain version", one, plain, 1.3)
    yield faster("Fit, against `BaggingClassifier(SVC())`", one, bagging, None)
    yield faster("Fit with `n_jobs=2`, against one thread", two, one, 1.6)


def sweep() -> Iterator[Row]:
    X, y, new, truth = simulation()
    model, scores = ensemble().fit(X, y), []

    def refit_all() -> None:
        for values in progress(list(product(*GRID.values())), "Refits"):
            predicted = ensemble(**dict(zip(GRID, values, strict=True))).fit(X, y).predict(new)
            scores.append(f1_score(truth, predicted, average="macro"))

    refits = seconds(refit_all)
    (ours,) = race(lambda: model.sweep(new, truth, **GRID))
    assert np.allclose(model.sweep(new, truth, **GRID)["macro_f1"], scores)
    yield faster("`sweep` over 100 settings, against 100 refits", ours, refits, 100)


def slider() -> Iterator[Row]:
    if CHROMIUM is None:
        yield "Slider to picture", "", "", "not measured", "needs Chromium on PATH"
        return
    with tempfile.TemporaryDirectory() as folder, jupyterlab(folder, folder) as lab:
        page = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SLIDER_PAGE)])
        page.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(page, Path(folder, "sliders.ipynb"))
        lab.open("sliders.ipynb")
        lab.run_all()
        times = []
        for widget in [*lab.explorers(), lab.page.locator(".widget-interact")]:
            widget.locator("img").scroll_into_view_if_needed()
            moves = []
            for _ in range(15):
                lab.page.wait_for_timeout(500)
                moves.append(lab.nudge(widget, widget.locator(".widget-slider", has_text="K")))
            times.append(statistics.median(moves) / 1000)
    yield faster("Slider to picture, against `interact`", *times, 3)


def whole_run(n_samples: int, max_samples: int | None) -> tuple[float, float]:
    """Seconds to fit and predict, and the most megabytes that this process has held."""
    X, y, new, _ = simulation(n_samples)
    with threadpool_limits(1):
        (taken,) = race(lambda: ensemble(max_samples=max_samples).fit(X, y).predict(new))
    unit = 1 if platform.system() == "Darwin" else 1024
    return taken, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def scale() -> Iterator[Row]:
    with multiprocessing.get_context("spawn").Pool(1) as fresh_process:
        large, memory = fresh_process.apply(whole_run, (50_000, 2000))
    for rival, max_samples in [("the base case", None), ("5,000 rows with M = 2,000", 2000)]:
        small, _ = whole_run(5000, max_samples)
        yield (
            f"50,000 rows with M = 2,000, against {rival}",
            f"{large:.3g} s",
            f"{small:.3g} s",
            f"{large / small:.3g}× the time",
            f"at most 15×: {'met' if large <= 15 * small else 'missed'}",
        )
    verdict = f"under 1 GB: {'met' if memory < 1000 else 'missed'}"
    yield "Peak memory of that process", f"{memory:.0f} MB", "", "", verdict


if __name__ == "__main__":
    lines = ["| Measure | Ours | Rival | Ratio | Target |", "| --- | --- | --- | --- | --- |"]
    with threadpool_limits(1):
        for part in (fit_and_predict, sweep, slider, scale):
            for row in part():
                lines.append(f"| {' | '.join(row)} |")
                print(lines[-1], flush=True)
    lines.append(
        f"\nMeasured on {os.cpu_count()} {platform.machine()} cores under {platform.system()}, "
        f"with Python {platform.python_version()}, NumPy {np.__version__} and "
        f"scikit-learn {sklearn.__version__}."
    )
    table = "\n".join(["<!-- table -->", "", *lines, "", "<!-- end -->"])
    text = PAGE.read_text(encoding="utf-8")
    PAGE.write_text(re.sub("<!-- table -->.*<!-- end -->", table, text, flags=re.S), "utf-8")
