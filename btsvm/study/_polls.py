"""Every row polled out of fold, once, so that any C, K and L can be decided at once."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.manifold import TSNE

from btsvm._utils.arrays import Array, Indices, Mask
from btsvm.ensemble import DynamicWeightedEnsemble
from btsvm.preprocessing import preprocessor
from btsvm.study._folds import as_table, stratified_folds
from btsvm.voting import Poll

MAX_TREES, MAX_NEIGHBORS, MAX_ROWS, N_FOLDS = 50, 25, 2000, 5

# Threshold, neighbours, trees and weighting, as `Poll.decide` takes them.
Setting = tuple[float, int, int, str]


class Outcome(NamedTuple):
    """For each row: the classes' shares before and after step 4, and whether it went there."""

    before: Array
    after: Array
    weighted: Mask


class _Fold(NamedTuple):
    train: Indices
    test: Indices
    classes: Indices
    poll: Poll
    grid_poll: Any


class OutOfFoldPolls:
    """One table in five folds. Each size of draw is fitted when first asked for, and kept."""

    def __init__(self, X: ArrayLike, y: ArrayLike) -> None:
        table, labels = as_table(X, y)
        self.n_given = len(labels)
        self.rows = np.sort(np.random.default_rng(0).permutation(self.n_given)[:MAX_ROWS])
        self.table = pd.DataFrame(table).iloc[self.rows].copy()
        self.classes, self.truth = np.unique(labels[self.rows], return_inverse=True)
        numeric = all(kind.kind in "iuf" for kind in self.table.dtypes)
        self.is_plane = self.table.shape[1] == 2 and numeric and self.table.notna().all(axis=None)
        self.places = self.table.to_numpy(dtype=float) if self.is_plane else self._projected()
        self._splits = stratified_folds(self.truth, min(N_FOLDS, self.n_given), 1, random_state=0)
        n_train = min(len(train) for train, _ in self._splits)
        small = max(1, min(max(15, 3 * len(self.classes) // 2), n_train // 3))
        medium = max(1, min(4 * small, 2 * n_train // 3))
        self.sizes = {"small": small, "medium": medium, "all rows": None}
        self._folds: dict[str, list[_Fold]] = {}

    def _projected(self) -> Array:
        Z = preprocessor().fit_transform(self.table)
        # A trace of noise parts identical rows, and gives a one-column table a second dimension.
        Z = np.column_stack([Z, np.random.default_rng(0).normal(0, 1e-3, (len(Z), 2))])
        return TSNE(perplexity=min(30, len(Z) / 4), max_iter=500, random_state=0).fit_transform(Z)

    def fit(self, size: str, grid: Array | None, track: Callable[[list, str], Iterable]) -> None:
        """Fit the folds for one of `sizes`, and poll their test rows and the points of `grid`."""
        if size not in self._folds:
            splits = track(self._splits, f"Fitting {len(self._splits)} × {MAX_TREES} trees, once")
            self._folds[size] = [self._fit_fold(size, train, test, grid) for train, test in splits]

    def _fit_fold(self, size: str, train: Indices, test: Indices, grid: Array | None) -> _Fold:
        prepare = preprocessor()
        model = DynamicWeightedEnsemble(
            n_estimators=MAX_TREES,
            n_neighbors=MAX_NEIGHBORS,
            max_samples=self.sizes[size],
            random_state=0,
        ).fit(prepare.fit_transform(self.table.iloc[train]), self.truth[train])
        poll = model.poll(prepare.transform(self.table.iloc[test]))
        grid_poll = None if grid is None else model.poll(prepare.transform(grid))
        return _Fold(train, test, model.classes_, poll, grid_poll)

    def outcome(self, size: str, setting: Setting) -> Outcome:
        """Every row's decision, by the ensemble that did not train on it."""
        before, after = np.zeros((2, len(self.truth), len(self.classes)))
        weighted = np.zeros(len(self.truth), dtype=bool)
        for fold in self._folds[size]:
            decision, cells = fold.poll.decide(*setting), np.ix_(fold.test, fold.classes)
            before[cells], after[cells] = decision.plain_shares, decision.shares
            weighted[fold.test] = decision.weighted
        return Outcome(before, after, weighted)

    def neighbors(self, size: str, row: int, n_neighbors: int) -> Indices:
        """A row's nearest rows among those that its ensemble trained on."""
        fold = self._fold_of(size, row)
        return fold.train[fold.poll.neighbors[np.searchsorted(fold.test, row), :n_neighbors]]

    def regions(self, size: str, row: int, setting: Setting) -> tuple[Indices, Mask]:
        """The class of each grid point, and whether step 4 gave it, by that row's ensemble."""
        fold = self._fold_of(size, row)
        decision = fold.grid_poll.decide(*setting)
        return fold.classes[decision.shares.argmax(axis=1)], decision.weighted

    def _fold_of(self, size: str, row: int) -> _Fold:
        return next(fold for fold in self._folds[size] if row in fold.test)
