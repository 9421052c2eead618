"""The shape of a sample of runs: stray values and separate groups."""

import math

import numpy as np
from scipy.special import stdtrit

from .results import Floats
from .student import Moments


def stray_values(values: Floats, *, alpha: float) -> list[int]:
    """Give the indexes of up to a fifth of the values that lie far from the rest.

    References
    ----------
    The generalised extreme Studentised deviate test (Rosner, 1983).
    """
    # The value that is furthest out is always at one end of the sorted ones.
    order = values.argsort(kind="stable")
    low, high = 0, values.size
    removed: list[int] = []
    confirmed = 0
    for _ in range(min(10, max(1, values.size // 5)) if values.size >= 5 else 0):
        rest = values[order[low:high]]
        n, mean, variance = Moments.of(rest)
        if not variance:
            break
        below, above = mean - rest[0], rest[-1] - mean
        removed.append(int(order[low if below > above else high - 1]))
        low, high = (low + 1, high) if below > above else (low, high - 1)
        t = float(stdtrit(n - 2, alpha / (2 * n)))
        if max(below, above) > (n - 1) * abs(t) * math.sqrt(variance / ((n - 2 + t * t) * n)):
            confirmed = len(removed)
    return removed[:confirmed]


def two_groups(values: Floats) -> tuple[Floats, Floats] | None:
    """Split the values into a low and a high group, if they clearly form two."""
    n = values.size
    least = max(2 if n < 10 else 3, math.ceil(0.15 * n))
    ordered = np.sort(values)
    if n < 5 or ordered[0] == ordered[-1]:
        return None
    centred = ordered - ordered.sum() / n
    sizes = np.arange(least, n - least + 1)
    between = np.cumsum(centred)[sizes - 1] ** 2 * n / (sizes * (n - sizes))
    unexplained = 1 - between.max() / (centred @ centred)
    # By simulation, normal samples of 5 to 200 fall under this bound about 0.3% of the time.
    if unexplained >= min(0.16, 0.0075 * (n - (4.2 if n < 10 else 2.5))):
        return None
    cut = sizes[between.argmax()]
    return ordered[:cut], ordered[cut:]
