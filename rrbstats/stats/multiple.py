"""Correcting for several tests at once."""

import numpy as np
from numpy.typing import ArrayLike

from .results import Floats


def holm(p_values: ArrayLike, *, family: int | None = None) -> Floats:
    """Adjust p-values by Holm's method: R's ``p.adjust(p, "holm", n = family)``.

    `family` counts the tests that were open to choose from, if more than those given.

    Examples
    --------
    >>> holm([0.01, 0.04, 0.03]).round(2).tolist()
    [0.03, 0.06, 0.06]
    """
    given = np.asarray(p_values, dtype=np.float64)
    order = np.argsort(given)
    steps = max(family or 0, given.size) - np.arange(given.size)
    adjusted = np.empty_like(given)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(given[order] * steps))
    return adjusted
