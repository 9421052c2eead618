"""What a Lua script can dump at the end of a wrk run, whether kept as text or in RSB's JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rrbstats.model import Caveat, Distribution, InputError, Measure, Scalar

from ..documents import amounts

ERROR_KINDS = ("connect", "read", "write", "status", "timeout")

TIMEOUTS = Caveat(
    "timeouts",
    "wrk leaves requests that time out out of its latencies, so the tail is cut off and reads "
    "too low. Measure again with a longer --timeout.",
)

# Far above any latency in microseconds or any rate, and exact as a float.
_LARGEST_VALUE = 2**50


def from_pairs(flat: Sequence[float], place: str) -> Distribution | None:
    """Read a flat list of value, count, value, count. None if it counts nothing."""
    if len(flat) % 2:
        raise InputError(f"{place} has an odd length ({len(flat)}), but holds value, count pairs")
    numbers = amounts(flat, place)
    values, counts = numbers[::2], numbers[1::2]
    if not counts.any():
        return None
    if values.max() > _LARGEST_VALUE:
        raise InputError(f"{place} holds {values.max():g}, more than wrk can measure")
    try:
        return Distribution.from_counts(values, counts)
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


@dataclass(frozen=True)
class Histograms:
    """wrk's padded latencies in microseconds, and its threads' sampled rates."""

    latencies: Distribution | None
    rates: Distribution | None

    def measures(self, nominal_seconds: float | None) -> dict[str, Measure]:
        measures: dict[str, Measure] = {}
        if self.latencies:
            measures["latency"] = self.latencies.stated_in("us")
            if nominal_seconds:
                padded_rate = self.latencies.count / nominal_seconds
                measures["histogram_throughput"] = Scalar(padded_rate, unit="req/s")
        if self.rates:
            measures["sampled_rate"] = self.rates.stated_in("req/s")
        return measures


def tally(completed: int, counted: Mapping[str, int]) -> tuple[dict[str, int], int]:
    """Give a run's errors and attempts. Late responses and bad statuses count as completed."""
    errors = {kind: counted.get(kind, 0) for kind in ERROR_KINDS}
    attempts = completed + errors["connect"] + errors["read"] + errors["write"]
    if not attempts:
        # A server that never answers trips none of wrk's counters.
        return errors | {"failed": 1}, 1
    return errors, attempts
