"""Recovering wrk's request count and run time from its padded histogram.

wrk computes an interval E = run time // (requests // connections), in microseconds. For each
latency L it then adds samples at L - E, L - 2E, ... while they stay above E. Two things follow:

- Each real request leaves exactly one sample at or below 2E.
- Every value v above 2E has count[v - E] >= count[v], which few wrong intervals satisfy.

The work depends on the number of distinct values, never on the counts.
"""

from bisect import bisect_left
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rrbstats.model import Distribution

Integers = NDArray[np.int64]

MICROSECONDS = 10**6
# A wrk thread samples its rate, and notices that time is up, only this often.
TICK = 100_000
# A busy machine delays the last tick.
_LONGEST_OVERRUN = 250_000
# A recovered throughput that may be further than this from wrk's own is not trusted.
TOLERANCE = 0.035

# So few candidates are quicker to check in full than to probe.
_FEW = 2
_PROBES = 48
_FULL_CHECKS = 8


@dataclass(frozen=True)
class Load:
    """What wrk was asked to do."""

    seconds: float
    connections: int
    threads: int


class Recovery(NamedTuple):
    """wrk's count of completed requests (timed-out ones too) and its run time, as recovered."""

    requests: int
    seconds: float
    trusted: bool


class _Histogram:
    """A padded histogram, and what each possible interval would imply about the run."""

    def __init__(self, latencies: Distribution | None, timeouts: int, connections: int) -> None:
        empty = np.zeros(0, np.int64)
        self.values = np.rint(latencies.values).astype(np.int64) if latencies else empty
        self.counts = latencies.counts if latencies else empty
        self.longest = int(self.values.max(initial=0))
        self._requests = timeouts + np.concatenate([[0], np.cumsum(self.counts)])
        self._connections = connections

    def requests(self, interval: int) -> int:
        return int(self._requests[np.searchsorted(self.values, 2 * interval, "right")])

    def run_times(self, interval: int) -> range:
        """Give the run times from which wrk would have computed this interval."""
        each = self.requests(interval) // self._connections
        return range(interval * each, (interval + 1) * each)

    def interval_for(self, run_time: int) -> int:
        """Find the fixed point by bisection: iterating towards it can oscillate for ever."""
        intervals = range(run_time + 1)
        return bisect_left(intervals, True, key=lambda each: self.run_times(each).stop > run_time)

    def intervals_that_fit(self, lowest: int, highest: int, likeliest: int) -> list[int]:
        """Give the intervals whose padding is in the histogram, the likeliest first."""
        intervals = self.longest - self.values
        intervals = intervals[(intervals >= max(lowest, 1)) & (intervals <= highest)]
        intervals = intervals[2 * intervals < self.longest]
        tail = np.flatnonzero(self.values > 2 * lowest)
        # The sparse end of the tail rules out the most; a spread covers a dense one.
        for index in [*tail[-_PROBES:], *tail[:: len(tail) // _PROBES + 1]]:
            intervals = intervals[self._is_echoed(index, intervals)]
            if intervals.size <= _FEW:
                break
        ranked = intervals[np.argsort(np.abs(intervals - likeliest), kind="stable")].tolist()
        checked = [each for each in ranked[:_FULL_CHECKS] if self._is_echoed(tail, each).all()]
        return checked + ranked[_FULL_CHECKS:] if checked else []

    def _is_echoed(self, index: Integers | int, interval: Integers | int) -> NDArray[np.bool_]:
        value = self.values[index]
        below = np.searchsorted(self.values, value - interval)
        echoed = self.values[below] == value - interval
        echoed &= self.counts[below] >= self.counts[index]
        return np.asarray(echoed | (value <= 2 * interval))


def recover(
    latencies: Distribution | None, rates: Distribution | None, timeouts: int, load: Load
) -> Recovery:
    """Recover what wrk's `Requests/sec` was made of.

    Parameters
    ----------
    latencies
        The padded histogram, in microseconds.
    rates
        Each thread's requests per second at each tick in which it completed any.
    timeouts
        Responses that came too late for the histogram, which wrk still counts as complete.
    load
        The nominal length, which wrk overruns by up to a tick, and the rest of its settings.
    """
    histogram = _Histogram(latencies, timeouts, load.connections)
    nominal = round(load.seconds * MICROSECONDS)
    extra_tick = rates is not None and rates.count * TICK > nominal * load.threads
    run_time = nominal + TICK * extra_tick
    # A tick without a response gives no sample. The samples of a run that stalled average too
    # high, and do not show whether it took an extra tick, which itself comes a little late.
    never_stalled = histogram.longest < TICK and not timeouts
    time_doubt = 0 if extra_tick else TICK if never_stalled else 1.2 * TICK

    interval = histogram.interval_for(run_time)
    count_is_exact = histogram.longest <= 2 * interval
    if not count_is_exact:
        bounds = map(histogram.interval_for, (nominal, nominal + _LONGEST_OVERRUN))
        if fitting := histogram.intervals_that_fit(next(bounds), next(bounds), interval):
            interval, count_is_exact = fitting[0], True
            possible = histogram.run_times(interval)
            run_time = max(nominal, possible.start, min(run_time, possible.stop))
            spread = (
                histogram.run_times(max(fitting)).stop - histogram.run_times(min(fitting)).start
            )
            time_doubt = min(time_doubt, spread)

    requests, seconds = histogram.requests(interval), run_time / MICROSECONDS
    time_is_known = time_doubt <= TOLERANCE * nominal
    if rates is None:
        return Recovery(requests, seconds, not requests or (count_is_exact and time_is_known))
    agrees = abs(rates.mean * load.threads * seconds - requests) <= TOLERANCE * requests
    trusted = (
        (count_is_exact or agrees)
        and (time_is_known or (agrees and never_stalled))
        and _rates_allow(requests, rates, seconds * load.threads)
    )
    return Recovery(requests, seconds, trusted)


def _rates_allow(requests: int, rates: Distribution, thread_seconds: float) -> bool:
    """Each sampled rate held for a tick at least; the time left over ran at one of them."""
    sampled_seconds = rates.count * TICK / MICROSECONDS
    fewest = rates.mean * sampled_seconds
    # wrk rounds each rate down.
    most = fewest + max(0, thread_seconds - sampled_seconds) * rates.values[-1] + thread_seconds
    return bool(fewest * (1 - TOLERANCE) <= requests <= most * (1 + TOLERANCE))
