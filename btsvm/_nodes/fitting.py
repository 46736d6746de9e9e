"""Fit the two-class SVMs of a tree, or of many trees that learn from the same rows."""

import numpy as np
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from btsvm._nodes.machines import Svm, kernel_matrix
from btsvm._utils.arrays import Array, Mask


class NodeFitter:
    """Fits SVMs to parts of one set of rows. A node that is asked for twice is fitted once.

    With `precompute`, the rows × rows kernel matrix is worked out once for all nodes.
    """

    def __init__(
        self, X: Array, weights: Array, C: float, kernel: str, gamma: float, *, precompute: bool
    ) -> None:
        self.weights, self.precompute = weights, precompute
        self.settings = {"C": C, "kernel": "precomputed" if precompute else kernel, "gamma": gamma}
        if precompute:
            self.inputs = kernel_matrix(X, X, kernel, gamma)
        else:
            # A shift changes no RBF distance, and keeps libsvm exact for features far from zero.
            self.inputs = X - X[0] if kernel == "rbf" else X
        self.fitted: dict[bytes, Svm] = {}

    def fit(self, side: Array) -> Svm:
        """Left (side 1) against right (side −1), on the rows of those classes only."""
        key = side.astype(np.int8).tobytes()
        if key not in self.fitted:
            rows, inputs = np.flatnonzero(side), self.inputs
            if len(rows) < len(inputs):
                inputs = inputs[np.ix_(rows, rows) if self.precompute else rows]
            svm = SVC(**self.settings, random_state=0)
            with config_context(assume_finite=True, skip_parameter_validation=True):
                svm.fit(inputs, side[rows] > 0, sample_weight=self.weights[rows])
            self.fitted[key] = rows[svm.support_], svm.dual_coef_[0], svm.intercept_[0]
        return self.fitted[key]


def logistic_curve(margins: Array, is_left: Mask, weights: Array) -> tuple[float, float]:
    """Slope and offset by Platt's method, whose softened targets keep a clean split unsure."""
    n_left, n_right = weights[is_left].sum(), weights[~is_left].sum()
    targets = np.where(is_left, (n_left + 1) / (n_left + 2), 1 / (n_right + 2))
    curve = LogisticRegression(C=100.0).fit(
        np.tile(margins, 2)[:, None],
        np.repeat([True, False], len(margins)),
        sample_weight=np.concatenate([weights * targets, weights * (1 - targets)]),
    )
    return curve.coef_[0, 0], curve.intercept_[0]
