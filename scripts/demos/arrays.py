"""Array types, and rounding that gives the same files on every machine."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def rounded(values: ArrayLike) -> Integers:
    """Round twice, so that the last bit of a sine cannot decide a tie."""
    integers: Integers = np.rint(np.round(np.asarray(values, float), 6)).astype(np.int64)
    return integers
