"""The shape of a sample of runs: stray values and separate groups."""

import math

import numpy as np
from scipy.special import stdtrit

from .results import Floats


def stray_values(values: Floats, *, alpha: float) -> list[int]:
    """Give the indexes of up to a fifth of the values that lie far from the rest.

    References
    ----------
    The generalised extreme Studentised deviate test (Rosner, 1983).
    """
    left = list(range(values.size))
    removed: list[int] = []
    confirmed = 0
    for _ in range(min(10, max(1, values.size // 5)) if values.size >= 5 else 0):
        rest, n = values[left], len(left)
        if rest.max() == rest.min():
            break
        distances = np.abs(rest - rest.mean()) / rest.std(ddof=1)
        t = float(stdtrit(n - 2, alpha / (2 * n)))
        removed.append(left.pop(int(distances.argmax())))
        if distances.max() > (n - 1) * abs(t) / math.sqrt((n - 2 + t * t) * n):
            confirmed = len(removed)
    return removed[:confirmed]


def two_groups(values: Floats) -> tuple[Floats, Floats] | None:
    """Split the values into a low and a high group, if they clearly form two."""
    n = values.size
    least = max(3, math.ceil(0.15 * n))
    if n < 2 * least or values.max() == values.min():
        return None
    ordered = np.sort(values)
    centred = ordered - ordered.mean()
    sizes = np.arange(least, n - least + 1)
    between = np.cumsum(centred)[sizes - 1] ** 2 * n / (sizes * (n - sizes))
    unexplained = 1 - between.max() / (centred @ centred)
    # By simulation, normal samples of 6 to 200 fall under this bound at most 0.3% of the time.
    if unexplained >= min(0.16, 0.0075 * (n - 2.5)):
        return None
    cut = sizes[between.argmax()]
    return ordered[:cut], ordered[cut:]
