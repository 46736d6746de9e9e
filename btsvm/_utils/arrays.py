"""Array types, and a few habits that several modules share."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def batches(n_rows: int, width: int, cells: int = 2**18) -> Iterator[slice]:
    """Slices of rows, so short that a batch × `width` matrix stays in the processor's cache."""
    size = max(16, cells // max(width, 1))
    return (slice(start, start + size) for start in range(0, n_rows, size))


def is_largest(values: NDArray) -> Mask:
    """Mark the largest along the last axis. Rounding noise does not break a tie."""
    top = values.max(axis=-1, keepdims=True)
    return values >= top - 1e-10 * np.abs(top)


def ratio(part: NDArray, whole: NDArray) -> Array:
    """part / whole, or 0 with nothing to count."""
    return np.divide(part, whole, out=np.zeros(np.shape(whole)), where=whole > 0)
