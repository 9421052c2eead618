"""Rank tests: Mann-Whitney (within strata or not) and Wilcoxon's signed ranks."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from .results import Floats, Outcome

# Up to these sizes p-values are exact, ties or not; beyond, the normal approximation is close.
_MOST_EXACT_PRODUCT = 2500
_MOST_EXACT_PAIRS = 100


class Tally(NamedTuple):
    """Distinct values in ascending order, and how often each was seen."""

    values: Floats
    counts: Floats

    @classmethod
    def of(cls, sample: ArrayLike) -> "Tally":
        values, counts = np.unique(np.asarray(sample, dtype=np.float64), return_counts=True)
        if not values.size or not np.isfinite(values).all():
            raise ValueError("a sample needs at least one value, and only finite ones")
        return cls(values, counts.astype(np.float64))

    @property
    def size(self) -> int:
        return int(self.counts.sum())

    def below(self, limits: Floats, *, inclusive: bool = False) -> Floats:
        """Count the samples below each limit."""
        index = np.searchsorted(self.values, limits, "right" if inclusive else "left")
        return np.concatenate([[0.0], np.cumsum(self.counts)])[index]


Stratum = tuple[Tally, Tally]


def mann_whitney(baseline: ArrayLike, candidate: ArrayLike, *, alpha: float = 0.05) -> Outcome:
    """The two-sided Mann-Whitney U test, with the Hodges-Lehmann shift and its interval.

    The statistic counts the pairs in which the baseline is the larger. The p-value is exact,
    given the ties, while the product of the sizes is at most 2,500. The interval is infinite
    where the samples are too small to reach `alpha`.

    Examples
    --------
    >>> round(mann_whitney([1, 2, 3, 4], [5, 6, 7, 8]).p_value, 4)
    0.0286
    """
    strata = [(Tally.of(baseline), Tally.of(candidate))]
    test, shift = rank_sum_test(strata), rank_sum_shift(strata, alpha)
    return Outcome(test.statistic, test.p_value, shift.estimate, shift.interval)


def rank_sum_test(strata: Sequence[Stratum]) -> Outcome:
    """Mann-Whitney's test; with several strata, van Elteren's weighted form of it."""
    statistic = excess = variance = 0.0
    for baseline, candidate in strata:
        beaten = candidate.below(baseline.values) + candidate.below(baseline.values, inclusive=True)
        u = float((baseline.counts * beaten).sum() / 2)
        _, slot = np.unique(
            np.concatenate([baseline.values, candidate.values]), return_inverse=True
        )
        ties = np.bincount(slot, np.concatenate([baseline.counts, candidate.counts]))
        n, m = baseline.size, candidate.size
        if _is_exact(strata):
            return Outcome(
                u, _exact_rank_sum_p(u if n <= m else n * m - u, min(n, m), ties.astype(float))
            )
        weight = _weight(strata, n + m)
        tied_share = float((ties**3 - ties).sum()) / ((n + m) ** 3 - (n + m))
        statistic += u
        excess += weight * (u - n * m / 2)
        variance += weight**2 * n * m * (n + m + 1) / 12 * (1 - tied_share)
    return Outcome(statistic, _normal_p(abs(excess) - _continuity(strata), variance))


def rank_sum_shift(strata: Sequence[Stratum], alpha: float) -> Outcome:
    """The median of all candidate-minus-baseline differences, and the test's interval for it."""
    weights = [_weight(strata, a.size + b.size) for a, b in strata]
    products = [w * a.size * b.size for w, (a, b) in zip(weights, strata, strict=True)]
    whole = sum(products)
    if _is_exact(strata):
        n, m = sorted(side.size for side in strata[0])
        chances = _subset_sums(tuple(range(1, n + m + 1)), n)[n * (n + 1) // 2 :]
        outside = float(np.searchsorted(np.cumsum(chances), alpha / 2))
    else:
        sizes = [a.size + b.size + 1 for a, b in strata]
        variance = sum(w * p * n / 12 for w, p, n in zip(weights, products, sizes, strict=True))
        outside = whole / 2 + float(ndtri(alpha / 2)) * math.sqrt(variance) - _continuity(strata)

    def difference(mass: float, *, from_above: bool = False) -> float:
        """Find the difference that has `mass` of the pairs at or beyond it."""
        if from_above:
            return -_lowest_difference([(b, a) for a, b in strata], weights, mass)
        return _lowest_difference(strata, weights, mass)

    median = (difference(whole / 2) + difference(whole / 2, from_above=True)) / 2
    if outside <= 0:
        return Outcome(None, None, median, (-math.inf, math.inf))
    return Outcome(None, None, median, (difference(outside), difference(outside, from_above=True)))


def signed_rank(differences: ArrayLike, *, alpha: float = 0.05) -> Outcome:
    """Wilcoxon's two-sided signed-rank test, with the pseudomedian and its interval.

    Zeros are left out of the test. The p-value is exact, given the ties, up to 100 pairs.
    """
    given = np.asarray(differences, dtype=np.float64)
    moved = given[given != 0]
    _, slot, ties = np.unique(np.abs(moved), return_inverse=True, return_counts=True)
    ranks = (np.cumsum(ties) - (ties - 1) / 2)[slot]
    v = float(ranks[moved > 0].sum())
    if moved.size <= _MOST_EXACT_PAIRS:
        p_value = _two_tails(_signed_sums(np.round(2 * ranks)), round(2 * v))
    else:
        p_value = _normal_p(abs(v - ranks.sum() / 2) - 0.5, float((ranks**2).sum()) / 4)
    n = given.size
    walsh = np.sort(np.concatenate([(given[i] + given[i:]) / 2 for i in range(n)]))
    if n <= _MOST_EXACT_PAIRS:
        chances = _signed_sums(np.arange(1.0, n + 1))
        outside = int(np.searchsorted(np.cumsum(chances), alpha / 2))
    else:
        spread = math.sqrt(n * (n + 1) * (2 * n + 1) / 24)
        outside = math.ceil(walsh.size / 2 + float(ndtri(alpha / 2)) * spread - 0.5)
    ends = (float(walsh[outside - 1]), float(walsh[-outside]))
    return Outcome(
        v, p_value, float(np.median(walsh)), ends if outside > 0 else (-math.inf, math.inf)
    )


def _is_exact(strata: Sequence[Stratum]) -> bool:
    return len(strata) == 1 and strata[0][0].size * strata[0][1].size <= _MOST_EXACT_PRODUCT


def _weight(strata: Sequence[Stratum], size: int) -> float:
    return 1.0 if len(strata) == 1 else 1 / (size + 1)


def _continuity(strata: Sequence[Stratum]) -> float:
    return min(_weight(strata, a.size + b.size) for a, b in strata) / 2


def _normal_p(distance: float, variance: float) -> float:
    return min(1.0, 2 * float(ndtr(-distance / math.sqrt(variance)))) if variance > 0 else 1.0


def _two_tails(chances: Floats, seen: int) -> float:
    return min(1.0, 2 * float(min(chances[: seen + 1].sum(), chances[seen:].sum())))


def _exact_rank_sum_p(u: float, size: int, ties: Floats) -> float:
    # Tied values share ranks that end in a half, so those are doubled to stay whole.
    scale = 2 if (ties % 2 == 0).any() else 1
    ranks = np.repeat(scale * (np.cumsum(ties) - (ties - 1) / 2), ties.astype(int))
    chances = _subset_sums(tuple(ranks.astype(int).tolist()), size)
    return _two_tails(chances, round(scale * (u + size * (size + 1) / 2)))


@lru_cache(maxsize=256)
def _subset_sums(ranks: tuple[int, ...], size: int) -> Floats:
    """Give the chance of each sum of `size` of the ranks (ascending) drawn at random."""
    ways = np.zeros((size + 1, sum(ranks[-size:]) + 1))
    ways[0, 0] = 1
    for seen, rank in enumerate(ranks, 1):
        rows, top = min(seen, size), sum(ranks[max(0, seen - size) : seen]) + 1
        ways[1 : rows + 1, rank:top] += ways[:rows, : top - rank]
    return np.asarray(ways[size] / ways[size].sum())


def _signed_sums(ranks: Floats) -> Floats:
    """Give the chance of each sum of the ranks, when each is counted on a coin's toss."""
    chances = np.zeros(int(ranks.sum()) + 1)
    chances[0] = 1
    for rank in ranks.astype(int):
        chances[rank:] += chances[:-rank]
        chances /= 2
    return chances


def _lowest_difference(strata: Sequence[Stratum], weights: list[float], mass: float) -> float:
    """Give the least difference d for which the pairs at or below d weigh at least `mass`."""
    mass *= 1 - 1e-12
    weighted = list(zip(weights, strata, strict=True))
    if sum(a.values.size * b.values.size for a, b in strata) <= 250_000:
        gaps = np.concatenate([np.subtract.outer(b.values, a.values).ravel() for a, b in strata])
        masses = np.concatenate(
            [w * np.outer(b.counts, a.counts).ravel() for w, (a, b) in weighted]
        )
        order = np.argsort(gaps)
        return float(gaps[order[np.searchsorted(np.cumsum(masses[order]), mass)]])
    # Too many pairs to list: bisect on the count instead.
    low = min(b.values[0] - a.values[-1] for a, b in strata)
    high = max(b.values[-1] - a.values[0] for a, b in strata)
    for _ in range(60):
        middle = (low + high) / 2
        reached = sum(
            w * (a.counts * b.below(a.values + middle, inclusive=True)).sum()
            for w, (a, b) in weighted
        )
        low, high = (low, middle) if reached >= mass else (middle, high)
    return float(high)
