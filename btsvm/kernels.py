"""The fast path: one kernel matrix gives the margins of any number of SVMs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from btsvm._arrays import Array, Indices, batches

KERNELS = ("rbf", "linear", "laplacian")

LAPLACIAN_MAX_ROWS = 5000
"""The most rows of one Laplacian tree. Its fit holds a rows × rows matrix, 200 MB at this size."""


def _resolve_gamma(gamma: float | str, X: Array, counts: Array) -> float:
    if not isinstance(gamma, str):
        return float(gamma)
    if gamma == "auto":
        return 1 / X.shape[1]
    mean = np.average(X.mean(axis=1), weights=counts)
    variance = np.average(((X - mean) ** 2).mean(axis=1), weights=counts)
    return float(1 / (X.shape[1] * variance)) if np.ptp(X) > 0 else 1.0


def _laplacian(A: Array, B: Array, gamma: float) -> Array:
    exponent = cdist(A, B, "cityblock")
    exponent *= -gamma
    return np.exp(exponent, out=exponent)


class _Machines:
    """Two-class SVMs whose support vectors are all rows of the same `X`.

    Each SVM is ``(rows, dual coefficients, intercept)``, and becomes one column of a matrix.
    """

    def __init__(
        self, X: Array, svms: list[tuple[Indices, Array, float]], kernel: str, gamma: float
    ) -> None:
        self.kernel, self.gamma = kernel, gamma
        self.intercepts = np.array([intercept for _, _, intercept in svms])
        rows = np.concatenate([np.empty(0, dtype=np.intp), *(rows for rows, _, _ in svms)])
        duals = np.concatenate([np.empty(0), *(duals for _, duals, _ in svms)])
        starts = np.cumsum([0, *(len(rows) for rows, _, _ in svms)])
        used, positions = np.unique(rows, return_inverse=True)
        self.support = X[used]
        self.duals = sparse.csc_array((duals, positions, starts), shape=(len(used), len(svms)))

    def margins(self, X: Array) -> Iterator[Array]:
        """Rows × SVMs, a block of rows at a time so that memory stays bounded."""
        n_support, n_svms = self.duals.shape
        duals: Any = self.duals
        # BLAS beats a sparse product unless nearly every coefficient is zero.
        if duals.nnz > 0.04 * n_support * n_svms:
            duals = duals.toarray()
        if self.kernel == "linear" or not n_svms:
            planes = self.support.T @ duals
            for block in batches(len(X), n_svms):
                yield X[block] @ planes + self.intercepts
            return
        kernel = self._rbf() if self.kernel == "rbf" else self._laplacian
        for block in batches(len(X), n_svms):
            rows = X[block]
            parts = [kernel(rows[part]) @ duals for part in batches(len(rows), n_support)]
            yield np.vstack(parts) + self.intercepts

    def _laplacian(self, X: Array) -> Array:
        return _laplacian(X, self.support, self.gamma)

    def _rbf(self) -> Any:
        # −γ‖x − s‖² = γ·[x, ‖x‖², 1]·[2s, −1, −‖s‖²], so one product gives the whole exponent.
        # Centring first keeps that sum exact for features far from zero.
        centre = self.support.mean(axis=0)
        S = self.support - centre
        right = self.gamma * np.vstack([2 * S.T, -np.ones(len(S)), -(S**2).sum(axis=1)])

        def kernel(X: Array) -> Array:
            X = X - centre
            exponent = np.column_stack([X, (X**2).sum(axis=1), np.ones(len(X))]) @ right
            return np.exp(exponent, out=exponent)

        return kernel
