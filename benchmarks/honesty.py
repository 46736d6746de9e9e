"""Mark the verdict's intervals and tests in simulated worlds, where the truth is known.

Each world has three blocks of features. The first two say equally much about the label, and the
third says less. So one learner on the first two blocks gives two equally good recipes, and on the
first and third, two that really differ. Rewrites the marked table of docs/verdict.md.
"""

import argparse
import re
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import get_scorer

from btsvm.progress import progress
from btsvm.study import run_folds

PAGE = Path(__file__).parents[1] / "docs/verdict.md"
N_ROWS, WIDTH = 300, 4
FIRST_SEED = 1000  # The rule for repeats of grouped folds was chosen on the seeds below 400.
GAPS = np.repeat([1.5, 1.5, 0.7], WIDTH)  # Between the classes' centres, in each block.


class Learner(ClassifierMixin, BaseEstimator):
    """Nearest class mean, or five neighbours weighed by class size, on one block of features.

    These skip scikit-learn's checks on input, which would take most of the time here.
    """

    def __init__(self, kind: str = "linear", block: int = 0) -> None:
        self.kind, self.block = kind, block

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_, self.X_, self.y_ = np.array([0, 1]), self._own(X), y
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        if self.kind == "linear":
            low, high = (self.X_[self.y_ == label].mean(axis=0) for label in (0, 1))
            return (self._own(X) - (low + high) / 2) @ (high - low)
        nearest = cdist(self._own(X), self.X_).argpartition(5, axis=1)[:, :5]
        return self.y_[nearest].mean(axis=1) - self.y_.mean()

    def predict(self, X: np.ndarray) -> np.ndarray:
        return (self.decision_function(X) > 0).astype(int)

    def _own(self, X: np.ndarray) -> np.ndarray:
        return X[:, self.block * WIDTH : (self.block + 1) * WIDTH]


class Rows(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    ties: dict[str, np.ndarray]


def independent(rng: Any, fresh: bool, share: float = 0.5) -> Rows:
    y = (rng.random(2000 if fresh else N_ROWS) < share).astype(int)
    return Rows(_features(rng, y, 0), y, {})


def grouped(rng: Any, fresh: bool, size: int = 5) -> Rows:
    """A patient has one label, and nine tenths of the noise is the same at each visit."""
    groups = np.arange(2000) if fresh else np.arange(N_ROWS) // size
    y = rng.permutation(np.arange(groups[-1] + 1) % 2)[groups]
    X = _features(rng, y, 0, noise=np.sqrt(0.1))
    X += rng.normal(0, np.sqrt(0.9), (groups[-1] + 1, 3 * WIDTH))[groups]
    return Rows(X, y, {"groups": groups})


def ordered(rng: Any, fresh: bool, turn: float = 45) -> Rows:
    """The direction that parts the classes turns steadily. Fresh rows are the next sixth."""
    time = rng.uniform(1, 7 / 6, 2000) if fresh else np.linspace(0, 1, N_ROWS)
    y = rng.integers(2, size=len(time))
    return Rows(_features(rng, y, np.radians(turn) * time), y, {"time": time})


def _features(rng: Any, y: np.ndarray, angle: Any, noise: float = 1) -> np.ndarray:
    direction = np.zeros((len(y), WIDTH))
    direction[:, 0], direction[:, 1] = np.cos(angle), np.sin(angle)
    signal = (y[:, None] - 0.5) * np.tile(direction, 3) * GAPS
    return signal + rng.normal(0, noise, signal.shape)


World = Callable[[Any, bool], Rows]
WORLDS: dict[str, tuple[World, list[str]]] = {
    "Independent rows": (independent, ["accuracy"]),
    "60 groups of 5": (grouped, ["accuracy", "roc_auc"]),
    "10 groups of 30": (partial(grouped, size=30), ["accuracy"]),
    "Slow drift": (ordered, ["accuracy"]),
    "Fast drift": (partial(ordered, turn=135), ["accuracy"]),
    "A 10% class": (partial(independent, share=0.1), ["balanced_accuracy", "roc_auc", "f1"]),
}
KINDS = ["linear", "neighbours"]


def one_world(world: World, measures: list[str], seed: int) -> list[dict[str, Any]]:
    """What our folds and test say of one table, what the plain ones say, and the truth."""
    rng = np.random.default_rng(seed)
    (X, y, ties), fresh = world(rng, False), world(rng, True)
    models = {(kind, block): Learner(kind, block) for kind in KINDS for block in range(3)}
    models = {f"{kind} {block}": model for (kind, block), model in models.items()}
    ours = run_folds(models, X, y, random_state=seed, **ties)
    plain = run_folds(models, X, y, n_splits=10, n_repeats=1, random_state=seed)
    results = []
    for measure in measures:
        trial, scores = ours.rescored(measure), plain.rescored(measure).fold_scores
        summary = trial.summary()
        for kind in KINDS:
            a, twin, weaker = (f"{kind} {block}" for block in range(3))
            low, high = stats.ttest_1samp(scores[a], 0).confidence_interval()
            results.append(
                {
                    "measure": measure,
                    "learner": kind,
                    "truth": get_scorer(measure)(models[a].fit(X, y), fresh.X, fresh.y),
                    "alarm": trial.compare(a, twin).significant,
                    "found": _finds(*_numbers(trial.compare(a, weaker))),
                    "low": summary.at[a, "low"],
                    "high": summary.at[a, "high"],
                    "plain alarm": stats.ttest_rel(scores[a], scores[twin]).pvalue < 0.05,
                    "plain found": _finds(*stats.ttest_rel(scores[a], scores[weaker])),
                    "plain low": low,
                    "plain high": high,
                }
            )
    return results


def _numbers(test: Any) -> tuple[float, float]:
    return test.statistic, test.p_value


def _finds(statistic: float, p_value: float) -> bool:
    return statistic > 0 and p_value < 0.05


def rates(name: str, n_worlds: int) -> pd.DataFrame:
    """By measure and learner: false alarms, coverage of the recipe's true score, and power."""
    seeds = progress(range(FIRST_SEED, FIRST_SEED + n_worlds), name)
    worlds = pd.DataFrame([row for seed in seeds for row in one_world(*WORLDS[name], seed)])
    truth = worlds.groupby(["measure", "learner"])["truth"].transform("mean")
    for way in ("", "plain "):
        worlds[f"{way}covers"] = truth.between(worlds[f"{way}low"], worlds[f"{way}high"])
    columns = [f"{way}{what}" for what in ("alarm", "covers", "found") for way in ("", "plain ")]
    return worlds.groupby(["measure", "learner"], sort=False)[columns].mean()


def table(found: dict[str, pd.DataFrame]) -> str:
    lines = [
        "| World | Measure | Learner | False alarms | Coverage | Power |",
        "| --- | --- | --- | --- | --- | --- |",
    ]
    for name, cells in found.items():
        for (measure, learner), row in cells.iterrows():
            pairs = [f"{ours:.1%} ({plain:.1%})" for ours, plain in row.to_numpy().reshape(3, 2)]
            lines.append(f"| {name} | `{measure}` | {learner} | {' | '.join(pairs)} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=400, help="how many of each kind")
    # Under shuffled folds a model that recognises its groups is perfect in every fold.
    warnings.filterwarnings("ignore", "Precision loss")
    text = table({name: rates(name, parser.parse_args().worlds) for name in WORLDS})
    print(text)
    marked = r"(?s)(<!-- honesty -->\n).*?(<!-- /honesty -->)"
    PAGE.write_text(re.sub(marked, rf"\1\n{text}\n\n\2", PAGE.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
