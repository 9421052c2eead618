"""Counting a log of single requests, however long, in bounded memory."""

import math
from array import array
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from rrbstats.model import Caveat, Distribution, Floats, InputError, Run
from rrbstats.model.units import parse_unit

from .outcome import failed_run, load_test_run

# Past this many distinct latencies, they are rounded to `KEPT_DIGITS` significant digits.
EXACT_VALUES = 500_000
KEPT_DIGITS = 5
_SMALLEST_BATCH = 4096

_PAUSED = Caveat(
    "implausible",
    "No request was made for over a quarter of the log, so it may hold several tests and its "
    "throughput is too low. Write each test to a new file.",
)


def epoch_seconds(moment: str, line: int | None = None) -> float:
    """Read an ISO 8601 time. One without a zone is taken as UTC."""
    try:
        parsed = datetime.fromisoformat(moment)
        return (parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        place = f"line {line}: " if line else ""
        raise InputError(f"{place}{moment[:40]!r} is not a time") from None


def _rounded(values: Floats) -> Floats:
    scale = 10.0 ** (KEPT_DIGITS - 1 - np.floor(np.log10(np.maximum(values, 1e-12))))
    return np.asarray(np.round(values * scale) / scale)


class RequestLog:
    """The latencies, failures and span of the requests added so far.

    Parameters
    ----------
    unit
        Of the latencies, and of the times since 1970 at which requests start and end.
    resolution
        The step of their clock, in that unit, if it is coarse.
    """

    def __init__(self, unit: str, resolution: float | None = None) -> None:
        self.errors: Counter[str] = Counter()
        self.count = 0
        self._start = math.inf
        self._end = -math.inf
        self._in_seconds = parse_unit(unit).factor
        self._unit = unit
        self._resolution = resolution
        self._longest_pause = 0.0
        self._counted: Distribution | None = None
        self._rounding = False
        self._batch = array("d")
        self._batch_size = _SMALLEST_BATCH

    def add(self, latency: float, failure: str | None = None) -> None:
        """Count a request, and the kind of its failure if it failed."""
        self.count += 1
        if failure:
            self.errors[failure] += 1
        self._batch.append(latency)
        if len(self._batch) >= self._batch_size:
            self._merge_batch()

    def cover(self, start: float, end: float) -> None:
        """Note the times between which a request was in flight."""
        if start - self._end > self._longest_pause and self._end > -math.inf:
            self._longest_pause = start - self._end
        if start < self._start:
            self._start = start
        if end > self._end:
            self._end = end

    @property
    def seconds(self) -> float:
        """From the first start to the last end; 0 if no times were noted."""
        return max(self._end - self._start, 0.0) * self._in_seconds

    @property
    def pause_warnings(self) -> tuple[Caveat, ...]:
        # A few requests with long waits between them are no sign of a second test.
        pause = self._longest_pause * self._in_seconds
        return (_PAUSED,) if self.count >= 20 and pause > max(5, self.seconds / 4) else ()

    def rate(self, count: int | None = None) -> float | None:
        """Give requests per second: all of them, or `count`."""
        return (self.count if count is None else count) / self.seconds if self.seconds else None

    def run(self, throughput: float | None, *warnings: Caveat) -> Run:
        """Make the run. A log with no requests is a test that failed."""
        self._merge_batch()
        if self._counted is None:
            return failed_run()
        latency = replace(self._counted, resolution=self._resolution).stated_in(self._unit)
        run = load_test_run(throughput, latency, self.errors, self.count, warnings)
        # Some tools count from the start of the test, not from 1970.
        start = self._start * self._in_seconds
        return replace(run, timestamp=start if 1e9 < start < 1e10 else None)

    def _merge_batch(self) -> None:
        if not self._batch:
            return
        parts = [Distribution.from_samples(self._batch), *filter(None, [self._counted])]
        counted = Distribution.pooled(parts)
        self._rounding |= len(counted.values) > EXACT_VALUES
        if self._rounding:
            counted = Distribution.from_counts(_rounded(counted.values), counted.counts)
        self._counted = counted
        self._batch = array("d")
        # Batches grow with the table, so that merging stays a small share of the work.
        self._batch_size = max(_SMALLEST_BATCH, len(counted.values))
