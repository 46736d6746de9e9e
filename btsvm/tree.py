"""The binary-tree SVM."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from btsvm import hierarchy, kernels
from btsvm._utils.arguments import check_option, check_positive
from btsvm._utils.arrays import Array, Indices, Mask
from btsvm._utils.labels import for_fit

# Pairs of rows, summed over all nodes, at which fitting starts to take minutes.
_SLOW_PAIRS = 5e9


class BinaryTreeSVC(ClassifierMixin, BaseEstimator):
    """A tree of k − 1 two-class SVMs for k classes, after Li Tao and Zhang Jingxiao.

    Parameters
    ----------
    C : float
        The SVMs' penalty for a row inside the margin. This is not the ensemble's threshold C.
    kernel : {"rbf", "linear", "laplacian"}
        The Laplacian kernel, exp(−γ‖x − x′‖₁), takes at most 5,000 rows.
    gamma : float, "scale" or "auto"
        The kernel's γ, as in scikit-learn's `SVC`. It is worked out once, from all the rows.
    class_weight : dict or "balanced", optional
        Weights for the k classes, which reach each node as row weights.
    structure : {"skewed", "balanced"}
        Peel off one class at each node, as the paper does, or halve the classes.
    class_distance : {"centroid", "single", "complete", "fisher"}
        How far apart two classes are: their centres (the paper's), their nearest rows, their
        farthest rows, or their centres relative to their summed spreads.
    routing : {"hard", "soft"}
        Obey each node, or take the leaf with the largest product of chances along its path.
        A node's chance is a logistic curve of its margin, fitted to its training rows.
    class_order : sequence of labels, optional
        Peel a skewed tree in this order, not by distance.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    class_order_ : ndarray
        The labels of the leaves, left to right: a skewed tree's peeling order.
    splits_ : list of (left, right)
        The labels that each node sends either way. A node comes before its children.

    Examples
    --------
    >>> tree = BinaryTreeSVC().fit([[0], [1], [10], [11], [40], [41]], list("aabbcc"))
    >>> tree.class_order_.tolist(), tree.predict([[39]]).tolist()
    (['c', 'a', 'b'], ['c'])
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str = "rbf",
        gamma: float | str = "scale",
        class_weight: dict | str | None = None,
        structure: str = "skewed",
        class_distance: str = "centroid",
        routing: str = "hard",
        class_order: Sequence | None = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.class_weight = class_weight
        self.structure = structure
        self.class_distance = class_distance
        self.routing = routing
        self.class_order = class_order

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Arrange the classes and fit each node. A row of weight 3 acts as three copies of it."""
        rows, labels = validate_data(self, X, for_fit(y), dtype=np.float64, order="C")
        check_classification_targets(labels)
        counts = _row_weights(sample_weight, len(labels))
        self._check(np.unique(labels), n_rows=int(np.count_nonzero(counts)), n_trees=1)
        return self._grow(rows, labels, counts)

    def predict(self, X: ArrayLike) -> NDArray:
        """The label of the leaf that each row reaches."""
        leaves = self._leaf(self.margins(X))
        return self._leaf_labels[leaves]

    def margins(self, X: ArrayLike) -> Array:
        """Rows × nodes, in the order of `splits_`. A node sends a positive margin left."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        return np.vstack(list(self._machines.margins(rows)))

    def _check(self, classes: NDArray, n_rows: int, n_trees: int) -> None:
        """Refuse bad arguments, and speak up before a fit that is too large."""
        check_positive("C", self.C)
        check_option("kernel", self.kernel, kernels.KERNELS)
        if self.gamma not in ("scale", "auto"):
            check_positive("gamma, unless 'scale' or 'auto',", self.gamma)
        check_option("structure", self.structure, ["skewed", "balanced"])
        check_option("class_distance", self.class_distance, hierarchy.CLASS_DISTANCES)
        check_option("routing", self.routing, ["hard", "soft"])
        _check_class_weight(self.class_weight, classes)
        if self.class_order is not None and (
            self.structure != "skewed" or any(list(self.class_order).count(c) != 1 for c in classes)
        ):
            raise ValueError("class_order must name every class once, and needs a skewed tree.")
        advice = "Give each tree fewer rows with DynamicWeightedEnsemble(max_samples=2000)."
        if self.kernel == "laplacian" and n_rows > kernels.LAPLACIAN_MAX_ROWS:
            raise ValueError(
                f"kernel='laplacian' holds a rows × rows matrix in memory, so a tree takes at most "
                f"{kernels.LAPLACIAN_MAX_ROWS:,} distinct rows, not {n_rows:,}. {advice}"
            )
        # A node costs about the square of its rows. These are the sums over equal classes.
        whole_nodes = (len(classes) + 1) / 3 if self.structure == "skewed" else 2
        if n_trees * whole_nodes * float(n_rows) ** 2 > _SLOW_PAIRS:
            message = f"Fitting {n_trees} × {n_rows:,} rows may take many minutes. {advice}"
            warnings.warn(message, stacklevel=3)

    def _grow(self, X: Array, y: NDArray, counts: Array) -> Self:
        """Fit to arrays that have been checked."""
        self.classes_, self.n_features_in_ = np.unique(y), X.shape[1]
        weights = counts * _class_weights(self.class_weight, y, counts)
        # SVC mixes up its labels when a whole class has no weight, so such rows never reach it.
        kept = weights > 0
        if not kept.any():
            raise ValueError("Every row has zero weight under sample_weight and class_weight.")
        gamma = kernels._resolve_gamma(self.gamma, X, counts)
        X, y, counts, weights = X[kept], y[kept], counts[kept], weights[kept]
        self._leaf_labels, codes = np.unique(y, return_inverse=True)
        splits = self._arrange(X, codes, counts)
        self._turns = hierarchy._turns(splits, len(self._leaf_labels))
        self.class_order_ = self._leaf_labels[hierarchy._leaves(self._turns)]
        self.splits_ = [
            hierarchy.Split(*(self._leaf_labels[side].tolist() for side in split))
            for split in splits
        ]
        sides = self._turns[:, codes]
        gram = kernels._laplacian(X, X, gamma) if self.kernel == "laplacian" else None
        self._svms = [self._fit_node(X, gram, side, weights, gamma) for side in sides]
        self._machines = kernels._Machines(X, self._svms, self.kernel, gamma)
        self._kept = np.flatnonzero(kept)
        self._curves = None
        if self.routing == "soft" and splits:
            margins = np.vstack(list(self._machines.margins(X))).T
            self._curves = np.transpose(
                [
                    _logistic_curve(margin[side != 0], side[side != 0] > 0, weights[side != 0])
                    for margin, side in zip(margins, sides, strict=True)
                ]
            )
        return self

    def _arrange(self, X: Array, codes: Indices, counts: Array) -> list[hierarchy.Split]:
        if self.class_order is not None:
            places = [list(self.class_order).index(label) for label in self._leaf_labels]
            return hierarchy.skewed(np.argsort(places).tolist())
        distances = hierarchy.class_distances(X, codes, counts, self.class_distance)
        if self.structure == "balanced":
            return hierarchy.balanced(distances)
        return hierarchy.skewed(hierarchy.peeling_order(distances))

    def _fit_node(
        self, X: Array, gram: Array | None, side: Array, weights: Array, gamma: float
    ) -> tuple[Indices, Array, float]:
        """One SVM, left (side 1) against right (side −1), on the rows of those classes only."""
        rows = np.flatnonzero(side)
        if gram is None:
            # A shift changes no RBF distance, and keeps libsvm exact for features far from zero.
            kernel, inputs = self.kernel, X[rows] - (X[0] if self.kernel == "rbf" else 0)
        else:
            kernel, inputs = "precomputed", gram[np.ix_(rows, rows)]
        svm = SVC(C=self.C, kernel=kernel, gamma=gamma, random_state=0)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            svm.fit(inputs, side[rows] > 0, sample_weight=weights[rows])
        return rows[svm.support_], svm.dual_coef_[0], svm.intercept_[0]

    def _leaf(self, margins: Array) -> Indices:
        if self._curves is None:
            return hierarchy._hard_leaf(margins, self._turns)
        slopes, offsets = self._curves
        return hierarchy._soft_leaf(margins * slopes + offsets, self._turns)


def _logistic_curve(margins: Array, is_left: Mask, weights: Array) -> tuple[float, float]:
    """Slope and offset by Platt's method, whose softened targets keep a clean split unsure."""
    n_left, n_right = weights[is_left].sum(), weights[~is_left].sum()
    targets = np.where(is_left, (n_left + 1) / (n_left + 2), 1 / (n_right + 2))
    curve = LogisticRegression(C=100.0).fit(
        np.tile(margins, 2)[:, None],
        np.repeat([True, False], len(margins)),
        sample_weight=np.concatenate([weights * targets, weights * (1 - targets)]),
    )
    return curve.coef_[0, 0], curve.intercept_[0]


def _row_weights(sample_weight: ArrayLike | None, n_rows: int) -> Array:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.shape != (n_rows,) or weights.min() < 0:
        raise ValueError(f"sample_weight must be {n_rows} numbers, none of them negative.")
    return weights


def _check_class_weight(class_weight: Any, classes: NDArray) -> None:
    if not isinstance(class_weight, dict):
        check_option("class_weight, unless a dict,", class_weight, [None, "balanced"])
        return
    if not all(0 <= weight < np.inf for weight in class_weight.values()):
        raise ValueError(f"class_weight must hold numbers of at least 0, not {class_weight}.")
    # As in scikit-learn: a spare label is fine, as a fold may lack a class. A misspelt one is not.
    if (spare := set(class_weight) - set(classes)) and set(classes) - set(class_weight):
        raise ValueError(f"class_weight names {spare}, but the classes are {classes.tolist()}.")


def _class_weights(class_weight: Any, y: NDArray, counts: Array) -> Array:
    """Each row's share of `class_weight`."""
    classes, codes = np.unique(y, return_inverse=True)
    if class_weight == "balanced":
        sizes = np.bincount(codes, counts)
        return sizes.sum() / max(np.count_nonzero(sizes), 1) / np.where(sizes, sizes, 1)[codes]
    return np.array([(class_weight or {}).get(label, 1.0) for label in classes])[codes]
