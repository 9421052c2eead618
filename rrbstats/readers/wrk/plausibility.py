"""Figures in a wrk report that cannot be true."""

from collections.abc import Iterator
from itertools import pairwise

from rrbstats.model import Caveat

from .report import Report

# wrk prints three digits or so, and switches to a larger unit early (0.85ms).
_ROUNDING = 1.02
# Joining its threads takes wrk a tenth of a second, or more on a busy machine.
_OVERRUN_SECONDS = 2.0


def implausible(report: Report) -> list[Caveat]:
    """Give a warning for each way in which a report contradicts itself."""
    return [Caveat("implausible", message) for message in (*_timing(report), *_latency(report))]


def _timing(report: Report) -> Iterator[str]:
    nominal, elapsed, rate = report.nominal, report.elapsed, report.rate
    if elapsed is None or rate is None:
        return
    shortest, longest = elapsed.seconds - elapsed.step, elapsed.seconds + elapsed.step
    if nominal:
        # 90 s is announced as "2m".
        rounding = nominal.step / 2 if nominal.step > 1 else 0
        least, most = nominal.seconds - rounding, nominal.seconds + rounding
        if longest < 0.9 * least or shortest > 1.1 * most + _OVERRUN_SECONDS:
            yield (
                "wrk timed the run at far from the length it was asked for: it was interrupted, "
                "or the clock jumped, and Requests/sec may be wrong. Measure again."
            )
    if not (rate - 0.01) * shortest <= report.requests <= (rate + 0.01) * longest:
        yield (
            "Requests/sec is not the request count over the time, so the report was edited or "
            "garbled. Use wrk's own output."
        )


def _latency(report: Report) -> Iterator[str]:
    mean, longest = report.latency.get("mean", 0), report.latency.get("p100", 0)
    percentiles = [value for table in report.tables[:1] for value in table.values()]
    if longest and 0 in percentiles:
        yield (
            "wrk printed a percentile of 0.00us, which is left out. It does so when requests are "
            "pipelined, and its other latencies are then unsound too. Compare throughput only."
        )
    rising = [*filter(None, percentiles), longest]
    if longest and any(
        low > high * _ROUNDING for low, high in [(mean, longest), *pairwise(rising)]
    ):
        yield "The latencies contradict each other: one exceeds a higher one. Measure again."
    elapsed = report.elapsed
    if elapsed and longest > elapsed.seconds * _ROUNDING + elapsed.step:
        yield "A request took longer than the whole run, so the clock jumped. Measure again."
    dumped = report.dump and report.dump.latencies
    if dumped and mean and not 1 / _ROUNDING < dumped.mean * 1e-6 / mean < _ROUNDING:
        yield (
            "The dumped latencies do not have the mean that wrk printed, so some are missing. "
            "Compare throughput only, or measure again."
        )
