"""The paper's steps, written slowly and plainly. The fast path is held to them."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.svm import SVC


class PlainTree:
    def __init__(self, X, y, *, gamma, kernel="rbf", C=1.0, class_weight=None):
        if kernel == "laplacian":

            def kernel(A, B):
                return laplacian_kernel(A, B, gamma=gamma)

        deviation = X.std(axis=0)
        Z = (X - X.mean(axis=0)) / np.where(deviation > 1e-12, deviation, np.inf)
        centres = {label: Z[y == label].mean(axis=0) for label in np.unique(y)}
        if class_weight == "balanced":
            class_weight = {label: len(y) / len(centres) / np.sum(y == label) for label in centres}
        weights = np.array([class_weight.get(label, 1) for label in y]) if class_weight else None
        self.nodes = []
        while len(centres) > 1:
            far = max(
                centres, key=lambda a: sum(math.dist(centres[a], b) for b in centres.values())
            )
            rows = np.isin(y, list(centres))
            svm = SVC(kernel=kernel, gamma=gamma, C=C)
            svm.fit(X[rows], y[rows] == far, None if weights is None else weights[rows])
            self.nodes.append((far, svm))
            del centres[far]
        (self.last,) = centres
        self.order = [label for label, _ in self.nodes] + [self.last]

    def predict(self, X):
        labels, waiting = np.full(len(X), self.last, dtype=object), np.arange(len(X))
        for label, svm in self.nodes:
            if len(waiting):
                claimed = svm.predict(X[waiting])
                labels[waiting[claimed]], waiting = label, waiting[~claimed]
        return labels


def plain_trees(X, y, draws, **settings):
    """Step 2."""
    gamma = 1 / (X.shape[1] * X.var())
    return [PlainTree(X[draw], y[draw], gamma=gamma, **settings) for draw in draws]


def plain_shares(model, X, y, new):
    """Steps 3 and 4, row by row, using only the settings, members and draws of `model`."""
    classes = sorted(set(y))
    on_train = [member.predict(X) for member in model.estimators_]
    on_new = [member.predict(new) for member in model.estimators_]
    table = []
    for row, x in enumerate(new):
        votes = [answers[row] for answers in on_new]
        counts = [*sorted(Counter(votes).values(), reverse=True), 0]
        weights = [1] * len(votes)
        if counts[0] == counts[1] or Fraction(counts[0], len(votes)) <= Fraction(
            str(model.threshold)
        ):
            gaps = (x != X) if model.metric == "hamming" else (X - x) ** 2
            near = np.argsort(gaps.sum(axis=1), kind="stable")[: model.n_neighbors]
            weights = _weights(model, near, [answers != y for answers in on_train], len(classes))
        totals = [sum(w for w, v in zip(weights, votes, strict=True) if v == c) for c in classes]
        table.append([total / sum(totals) for total in totals])
    return np.array(table, dtype=float)


def _weights(model, near, wrong, n_classes):
    records = [
        [bool(misses[i]) for i in near if not (model.out_of_bag and i in draw)]
        for misses, draw in zip(wrong, model.estimators_samples_, strict=True)
    ]
    known = [Fraction(sum(record), len(record)) for record in records if record] or [0]
    weights = []
    for record in records:
        rate = Fraction(sum(record), len(record)) if record else Fraction(sum(known), len(known))
        size = len(record) or len(near)
        e = (rate * size + Fraction(1, 2)) / (size + 1)
        log_odds = max(0, math.log((1 - e) / e * (n_classes - 1)))
        weights.append({"accuracy": 1 - rate, "log_odds": log_odds, "uniform": 1}[model.weighting])
    return weights if any(weights) else [1] * len(weights)
