"""What a run measured: one figure, a distribution, printed statistics or a series."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError
from .metrics import Direction, percentile_rank
from .units import parse_unit

Floats = NDArray[np.float64]

# Past this, fourth powers overflow.
_LARGEST = 1e60
_SAMPLE_STATISTICS = ("mean", "stddev", "min", "p50", "p90", "p99", "max")


@dataclass(frozen=True, kw_only=True, eq=False)
class Measure(ABC):
    """What all measures share.

    Attributes
    ----------
    unit
        The unit that values are held in (`s`, `B`, `req/s`), or "" if the file states none.
    direction
        Which way is better, where the name and unit do not show it.
    resolution
        The step of the clock behind the values, where it is coarse enough to matter.
    exact
        Whether the file declares the measure deterministic.
    """

    unit: str = ""
    direction: Direction | None = None
    resolution: float | None = None
    exact: bool = False

    @abstractmethod
    def statistic(self, name: str | None) -> float | None:
        """Give a statistic as `parse_statistic` spells it, or None if this measure lacks it.

        With no name, give the measure's own figure: its value, or else its mean.
        """

    @abstractmethod
    def statistics(self) -> tuple[str, ...]:
        """Name the statistics to offer. Samples give any other percentile too."""

    @abstractmethod
    def _scaled(self, factor: float) -> dict[str, Any]:
        """Give the fields that hold values, multiplied by `factor`."""

    def stated_in(self, unit: str) -> Self:
        """Take the values to be in `unit`, and convert them to the unit that they are held in.

        >>> Scalar(250).stated_in("ms").value
        0.25
        """
        held, factor = parse_unit(unit)
        resolution = self.resolution and self.resolution * factor
        return replace(self, unit=held, resolution=resolution, **self._scaled(factor))


def _check_finite(values: ArrayLike) -> None:
    if not (np.abs(values) < _LARGEST).all():
        raise InputError("a value is not a finite number, or is too large to be a measurement")


@dataclass(frozen=True, eq=False)
class Scalar(Measure):
    """One figure for the whole run."""

    value: float

    def __post_init__(self) -> None:
        if not abs(self.value) < _LARGEST:
            raise InputError(f"{self.value} is not a finite number of a size that can be measured")

    def statistic(self, name: str | None) -> float | None:
        return float(self.value) if name in (None, "value", "mean") else None

    def statistics(self) -> tuple[str, ...]:
        return ()

    def _scaled(self, factor: float) -> dict[str, Any]:
        return {"value": self.value * factor}


@dataclass(frozen=True, eq=False)
class Printed(Measure):
    """The few statistics that a tool or an author printed. They are never interpolated.

    Attributes
    ----------
    figures
        Values by statistic, as `parse_statistic` spells it: `mean`, `p50`, `p100`.
    count
        How many samples (or, in an aggregate, runs) lie behind them, if that is known.
    """

    figures: Mapping[str, float]
    count: int | None = None

    def __post_init__(self) -> None:
        _check_finite(list(self.figures.values()))

    def statistic(self, name: str | None) -> float | None:
        if name is None:
            return self.figures.get("value", self.figures.get("mean"))
        return self.figures.get(name)

    def statistics(self) -> tuple[str, ...]:
        spoken = {"p0": "min", "p100": "max"}
        return tuple(spoken.get(name, name) for name in self.figures)

    def percentiles(self) -> dict[float, float]:
        """Give the printed percentiles by rank, in order."""
        ranked = ((percentile_rank(name), value) for name, value in self.figures.items())
        return dict(sorted((rank, value) for rank, value in ranked if rank is not None))

    def _scaled(self, factor: float) -> dict[str, Any]:
        return {
            "figures": {
                name: value * (factor**2 if name == "variance" else factor)
                for name, value in self.figures.items()
            }
        }


@dataclass(frozen=True, eq=False)
class Distribution(Measure):
    """Distinct values in ascending order, with how often each was seen. It is never expanded.

    Build one with `from_samples`, `from_counts` or `pooled`.
    """

    values: Floats
    counts: NDArray[np.int64]

    def __post_init__(self) -> None:
        if not len(self.values):
            raise InputError("a distribution needs at least one value")
        _check_finite(self.values)

    @classmethod
    def from_samples(cls, samples: ArrayLike, **fields: Any) -> Self:
        values, counts = np.unique(np.asarray(samples, dtype=np.float64), return_counts=True)
        return cls(values, counts.astype(np.int64, copy=False), **fields)

    @classmethod
    def from_counts(cls, values: ArrayLike, counts: ArrayLike, **fields: Any) -> Self:
        """Build from values in any order, repeated or not, and whole counts."""
        seen, times = np.asarray(values, dtype=np.float64), np.asarray(counts)
        if seen.ndim != 1 or seen.shape != times.shape:
            raise InputError("each value needs exactly one count")
        whole = times.dtype.kind in "iu" or bool((times == np.floor(times)).all())
        if not whole or (times < 0).any() or times.sum(dtype=np.float64) >= 2**62:
            raise InputError("counts must be whole numbers, not negative, and total under 2^62")
        seen, times = seen[times > 0], times[times > 0].astype(np.int64)
        if (seen[1:] <= seen[:-1]).any():
            order = np.argsort(seen, kind="stable")
            seen, starts = np.unique(seen[order], return_index=True)
            times = np.add.reduceat(times[order], starts)
        return cls(seen, times, **fields)

    @classmethod
    def pooled(cls, parts: Iterable["Distribution"]) -> Self:
        """Merge distributions that share a unit."""
        given = list(parts)
        if len({part.unit for part in given}) != 1:
            raise InputError("only distributions in one unit can be pooled")
        return cls.from_counts(
            np.concatenate([part.values for part in given]),
            np.concatenate([part.counts for part in given]),
            unit=given[0].unit,
            direction=given[0].direction,
            resolution=max(part.resolution or 0 for part in given) or None,
        )

    @property
    def count(self) -> int:
        return int(self.counts.sum())

    @property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.counts))

    @property
    def variance(self) -> float | None:
        """The sample variance (divided by n - 1), or None for one sample."""
        if self.count < 2:
            return None
        return float((self.counts * (self.values - self.mean) ** 2).sum() / (self.count - 1))

    def percentiles(self, ranks: ArrayLike) -> Floats:
        """Interpolate linearly between samples, as numpy does by default. Ranks run 0 to 100."""
        ends = np.cumsum(self.counts)
        position = np.asarray(ranks, dtype=np.float64) / 100 * (ends[-1] - 1)
        index = np.floor(position).astype(np.int64)
        below = self.values[np.searchsorted(ends, np.minimum(index, ends[-1] - 1), "right")]
        above = self.values[np.searchsorted(ends, np.minimum(index + 1, ends[-1] - 1), "right")]
        return np.asarray(below + (above - below) * (position - index))

    def distribution(self) -> "Distribution":
        return self

    def statistic(self, name: str | None) -> float | None:
        if (rank := percentile_rank(name)) is not None:
            return float(self.percentiles(rank))
        if name in (None, "mean"):
            return self.mean
        variance = self.variance if name in ("variance", "stddev") else None
        return math.sqrt(variance) if variance is not None and name == "stddev" else variance

    def statistics(self) -> tuple[str, ...]:
        return _SAMPLE_STATISTICS

    def _scaled(self, factor: float) -> dict[str, Any]:
        return {"values": self.values * factor}


@dataclass(frozen=True, eq=False)
class Series(Measure):
    """Samples in the order in which they were taken: iterations, requests, memory over time.

    Attributes
    ----------
    values
        The samples.
    times
        Seconds from the start of the run to each sample, if the file has them.
    """

    values: Floats
    times: Floats | None = None

    def __post_init__(self) -> None:
        if not len(self.values):
            raise InputError("a series needs at least one value")
        if self.times is not None and len(self.times) != len(self.values):
            raise InputError("a series needs one time for each value")
        _check_finite(self.values)

    @property
    def count(self) -> int:
        return len(self.values)

    def distribution(self) -> Distribution:
        return Distribution.from_samples(
            self.values, unit=self.unit, direction=self.direction, resolution=self.resolution
        )

    def after(self, count: int) -> Self:
        """Drop the first `count` samples."""
        times = None if self.times is None else self.times[count:]
        return replace(self, values=self.values[count:], times=times)

    def statistic(self, name: str | None) -> float | None:
        if name in ("first", "final"):
            return float(self.values[0 if name == "first" else -1])
        if name not in self._known:
            self._known[name] = self._computed(name)
        return self._known[name]

    @cached_property
    def _known(self) -> dict[str | None, float | None]:
        # Figures are kept rather than a sorted copy, which would double the memory.
        return {}

    def _computed(self, name: str | None) -> float | None:
        if name in (None, "mean"):
            return float(self.values.mean())
        if (rank := percentile_rank(name)) is None:
            return self.distribution().statistic(name)
        index, share = divmod(rank / 100 * (self.count - 1), 1)
        upper = np.partition(self.values, int(index))[int(index) :]
        return float(upper[0] + share * (upper[1:].min() - upper[0]) if share else upper[0])

    def statistics(self) -> tuple[str, ...]:
        return (*_SAMPLE_STATISTICS, "final")

    def _scaled(self, factor: float) -> dict[str, Any]:
        return {"values": self.values * factor}


# The measures that hold samples: both have `count` and `distribution()`.
Sampled = Distribution | Series
