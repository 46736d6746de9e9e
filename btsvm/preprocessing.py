"""Step 1 of the paper: turn a raw table into numbers that an SVM can use."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from btsvm._utils.arguments import check_count, check_positive
from btsvm._utils.arrays import Array

_MAX_CATEGORIES = 200


def preprocessor(*, clip: float | None = None, n_features: int | None = None) -> Pipeline:
    """A transformer that fills gaps, scales numbers and one-hot encodes categories.

    A missing number becomes the column's median, and a missing category its commonest. A category
    that training never saw matches none. Past 200 categories in a column, the rarest are merged.
    Put it in a pipeline, and all this is learnt from training rows only.

    Parameters
    ----------
    clip : float, optional
        Pull each number in to this many standard deviations from its column's mean.
    n_features : int, optional
        Keep this many of the encoded features: those that best part the classes, by ANOVA F.

    Examples
    --------
    >>> table = pd.DataFrame({"size": [1.0, None, 3.0], "soil": ["dry", "wet", "dry"]})
    >>> preprocessor().fit_transform(table).round(1).tolist()
    [[-1.2, 1.0, 0.0], [0.0, 0.0, 1.0], [1.2, 1.0, 0.0]]
    """
    numbers = [SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler()]
    if clip is not None:
        check_positive("clip", clip)
        numbers.append(
            FunctionTransformer(_clipped, kw_args={"limit": clip}, feature_names_out="one-to-one")
        )
    categories = make_pipeline(
        SimpleImputer(strategy="most_frequent"),
        OneHotEncoder(handle_unknown="ignore", sparse_output=False, max_categories=_MAX_CATEGORIES),
    )
    encode = ColumnTransformer(
        [
            ("numbers", make_pipeline(*numbers), make_column_selector(dtype_include=float)),
            ("categories", categories, make_column_selector(dtype_exclude=float)),
        ],
        verbose_feature_names_out=False,
    )
    steps = [("kinds", _ColumnKinds()), ("encode", encode)]
    if n_features is not None:
        check_count("n_features", n_features)
        steps.append(("select", SelectKBest(_separation, k=n_features)))
    return Pipeline(steps)


class _ColumnKinds(TransformerMixin, BaseEstimator):
    """Make each column floats or text, as it was in training, with NaN for every kind of gap."""

    def fit(self, X: Any, y: object = None) -> Self:
        table = pd.DataFrame(X)
        self.feature_names_in_ = np.array([str(name) for name in table.columns], dtype=object)
        self.n_features_in_ = table.shape[1]
        if len(set(self.feature_names_in_)) < self.n_features_in_:
            raise ValueError(f"Two columns have the same name: {self.feature_names_in_.tolist()}.")
        kinds = [pd.api.types.infer_dtype(column) for _, column in table.items()]
        self.is_number_ = np.isin(kinds, ["integer", "floating", "mixed-integer-float", "decimal"])
        self.is_empty_ = table.isna().all().to_numpy()
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        names = self.feature_names_in_
        table = X.rename(columns=str) if isinstance(X, pd.DataFrame) else pd.DataFrame(X)
        if not isinstance(X, pd.DataFrame) and table.shape[1] == len(names):
            table.columns = names
        if missing := [name for name in names if name not in table.columns]:
            raise ValueError(f"The table lacks columns that training had: {missing}.")
        columns = {}
        for name, is_number, is_empty in zip(names, self.is_number_, self.is_empty_, strict=True):
            convert = _as_numbers if is_number else _as_text
            columns[name] = np.zeros(len(table)) if is_empty else convert(table[name])
        return pd.DataFrame(columns, index=table.index)

    def get_feature_names_out(self, input_features: object = None) -> NDArray:
        return self.feature_names_in_


def _as_numbers(column: pd.Series) -> Array:
    try:
        values = column.to_numpy(dtype=float, na_value=np.nan)
    except ValueError as error:
        raise ValueError(f"Column {column.name!r} held numbers in training: {error}.") from None
    if np.isinf(values).any():
        raise ValueError(f"Column {column.name!r} holds an infinite value.")
    return values


def _as_text(column: pd.Series) -> NDArray:
    text = np.array([str(value) for value in column], dtype=object)
    text[column.isna().to_numpy()] = np.nan
    return text


def _clipped(Z: Array, limit: float) -> Array:
    return np.clip(Z, -limit, limit)


def _separation(X: Array, y: ArrayLike) -> Array:
    """ANOVA F, with the lowest score for a constant feature, where F is 0/0."""
    scores, varies = np.full(X.shape[1], -1.0), np.ptp(X, axis=0) > 0
    # A little spread within the classes keeps a feature that parts them perfectly finite.
    wobble = 1e-6 * np.cos(np.arange(len(X)))[:, None]
    if varies.any():
        scores[varies] = f_classif(X[:, varies] + wobble, y)[0]
    return scores
