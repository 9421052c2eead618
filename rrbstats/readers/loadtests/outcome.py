"""From a load generator's figures to a run, the same way for every tool."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Annotated

import msgspec

from rrbstats.model import Caveat, Distribution, Measure, Printed, Run, Scalar
from rrbstats.model.labels import TOTAL

# Far above any real figure, and low enough that sums and squares stay finite.
LARGEST = 10**18
Amount = Annotated[float, msgspec.Meta(ge=0, le=LARGEST)]
Count = Annotated[int, msgspec.Meta(ge=0, le=LARGEST)]
Status = Annotated[str, msgspec.Meta(pattern=r"^[0-9]{1,5}$")]
NUMBER = r"\d{1,15}(?:\.\d{1,15})?"

# The `benchmark` that stands for all of a test's requests, where endpoints have their own runs.

# Failures in which the server did answer, so that its timings mean something.
_ANSWERED = ("status", "assertion", "length")
_CAUSES = {
    "timeout": ("timeout", "timed out", "deadline"),
    "connect": ("refused", "dial ", "no such host", "unknownhost", "unreachable", "dns error"),
}
_DISORDERED = Caveat(
    "implausible",
    "The printed statistics contradict each other: a percentile is above a higher one, or the "
    "mean is outside the range. Check that the file was not edited or pieced together.",
)
RATE_MISMATCH = Caveat(
    "implausible",
    "The throughput does not follow from the number of requests and the time taken. Check that "
    "the file was not edited or pieced together.",
)


def failure_kind(message: str) -> str:
    """Classify a request that got no response by its error message."""
    text = message.lower()
    return next((kind for kind, signs in _CAUSES.items() if any(s in text for s in signs)), "read")


def bad_statuses(statuses: Mapping[int, int]) -> int:
    return sum(count for status, count in statuses.items() if status >= 400)


def printed_times(
    figures: Mapping[str, float | None],
    unit: str,
    *,
    count: int | None = None,
    resolution: float | None = None,
) -> Printed | None:
    """Hold the figures that a tool printed, leaving out those that it had no data for."""
    known = {name: value for name, value in figures.items() if value is not None}
    return Printed(known, count, resolution=resolution).stated_in(unit) if known else None


def contradictions(times: Measure | None) -> tuple[Caveat, ...]:
    """Warn of printed statistics that no samples could give, rounding aside."""
    if not isinstance(times, Printed):
        return ()
    pairs = list(pairwise(times.percentiles().values()))
    if (mean := times.figures.get("mean")) is not None:
        pairs.append((times.figures.get("p0", mean), mean))
        # ApacheBench's mean includes the time between requests, so it may pass the maximum.
        pairs.append((mean / 2, times.figures.get("p100", mean)))
    step = times.resolution or 0
    return (_DISORDERED,) if any(low > 1.05 * high + step for low, high in pairs) else ()


def failed_run(attempts: int | None = None) -> Run:
    """A test in which no request was answered."""
    return load_test_run(None, None, {"failed": attempts or 1}, attempts or 1)


def load_test_run(
    throughput: float | None,
    latency: Printed | Distribution | None,
    errors: Mapping[str, int],
    attempts: int | None,
    warnings: Iterable[Caveat] = (),
    *,
    answered: bool | None = None,
) -> Run:
    """Make a run. One in which nothing was answered has no measures: refusals are quick.

    `answered` is for tools whose kinds of error do not show whether a response came.
    """
    if attempts == 0:
        return failed_run()
    errors = {kind: count for kind, count in errors.items() if count}
    if answered is None:
        lost = sum(count for kind, count in errors.items() if kind not in _ANSWERED)
        answered = attempts is None or lost < attempts
    if not answered:
        return Run({}, errors=errors, attempts=attempts, default_metrics=_defaults(None))
    measures: dict[str, Measure] = {}
    if throughput is not None:
        measures["throughput"] = Scalar(throughput, unit="req/s")
    if latency is not None:
        measures["latency"] = latency
    return Run(
        measures,
        errors=errors,
        attempts=attempts,
        default_metrics=_defaults(latency),
        warnings=(*warnings, *contradictions(latency)),
    )


def _defaults(latency: Measure | None) -> tuple[str, ...]:
    """Name the throughput, and the nearest that the file has to a median and a p99."""
    if not isinstance(latency, Printed):
        return ("throughput", "latency.p50", "latency.p99")
    choices = (("p50", "mean"), ("p99", "p95"))
    printed = ([name for name in names if name in latency.figures] for names in choices)
    return ("throughput", *(f"latency.{names[0]}" for names in printed if names))


def in_sequence(reports: Mapping[int, Run]) -> list[Run]:
    """Place the reports of one log, given by their first lines, in the order that they ran."""
    if len(reports) == 1:
        return list(reports.values())
    # Reports do not say whether the number of requests was asked for. Round numbers were, and
    # they tell a short warm-up from the test proper.
    sizes = {run.attempts for run in reports.values() if run.measures}
    sized = len(sizes) > 1 and all(size and len(str(size).rstrip("0")) <= 2 for size in sizes)
    runs = []
    for index, (line, run) in enumerate(reports.items(), 1):
        size = {"requests": str(run.attempts)} if sized and run.measures else {}
        labels = {**run.labels, **size}
        runs.append(replace(run, labels=labels, place=f"line {line}", sequence=index))
    return runs


def by_endpoint(total: Run, endpoints: Mapping[str, Run]) -> list[Run]:
    """Label a test's total and its endpoints as benchmarks. A lone endpoint is the total."""
    if len(endpoints) == 1:
        return [replace(total, labels={"benchmark": TOTAL, "endpoint": next(iter(endpoints))})]
    named = {f"{name} (endpoint)" if name == TOTAL else name: r for name, r in endpoints.items()}
    return [
        replace(run, labels={"benchmark": name}, place=name, timestamp=total.timestamp)
        for name, run in {TOTAL: total, **named}.items()
    ]
