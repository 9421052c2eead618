"""Metric names: `measure` or `measure.statistic`, and which way is better."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from .units import Kind, kind_of

Direction = Literal["lower", "higher"]

LOAD_TEST_METRICS = ("throughput", "latency.p50", "latency.p99")

_ALIASES = {"median": "p50", "min": "p0", "max": "p100", "avg": "mean", "stdev": "stddev"}
_NAMED = ("value", "mean", "stddev", "variance", "first", "final")
_PERCENTILE = re.compile(r"p(\d+(?:\.\d+)?)", re.ASCII)
_DOTTED = re.compile(r"(.+?)\.([a-z]+|p\d+(?:\.\d+)?)", re.IGNORECASE | re.ASCII)
_KIND_WORDS: dict[Kind, set[str]] = {
    "time": {"latency", "time", "duration", "elapsed", "startup", "rtt", "runtime", "wall"},
    "size": {"memory", "mem", "rss", "allocated"},
    "rate": {"throughput", "fps", "rps", "qps", "ips", "tps", "bandwidth"},
}
_COST_WORDS = {"cpu", "alloc", "allocs", "allocations", "error", "errors", "failures", "failed"}


def parse_statistic(text: str) -> str | None:
    """Give a statistic's one spelling (`median` is `p50`), or None if it names none."""
    name = text.strip().lower()
    name = _ALIASES.get(name, name)
    if found := _PERCENTILE.fullmatch(name):
        rank = float(found.group(1))
        return percentile_name(rank) if rank <= 100 else None
    return name if name in _NAMED else None


def percentile_name(rank: float) -> str:
    """`p99.9` for 99.9."""
    return f"p{rank:.12g}"


def percentile_rank(statistic: str | None) -> float | None:
    """99.9 for `p99.9`; None for a statistic that is no percentile."""
    return float(statistic[1:]) if statistic and statistic.startswith("p") else None


@dataclass(frozen=True)
class Metric:
    """A metric's name as it was written, split into its measure and statistic."""

    name: str
    measure: str
    statistic: str | None = None

    @staticmethod
    @lru_cache(maxsize=4096)
    def parse(name: str) -> "Metric":
        found = _DOTTED.fullmatch(name)
        if found and (statistic := parse_statistic(found.group(2))):
            return Metric(name, found.group(1), statistic)
        return Metric(name, name)

    def __str__(self) -> str:
        return self.name


def _words(measure: str) -> set[str]:
    return set(re.findall(r"[a-z]+", measure.lower()))


def kind_named(measure: str) -> Kind | None:
    """Say what a measure's name shows it to be, if it shows one thing."""
    kinds = [kind for kind, words in _KIND_WORDS.items() if words & _words(measure)]
    return kinds[0] if len(kinds) == 1 else None


@lru_cache(maxsize=4096)
def usual_direction(measure: str, unit: str) -> Direction | None:
    """Say which way is better, from the name and unit. None where they are silent or disagree."""
    kinds = {kind_named(measure), kind_of(unit)} - {None}
    votes: set[Direction] = {"higher" if kind == "rate" else "lower" for kind in kinds}
    if _COST_WORDS & _words(measure):
        votes.add("lower")
    # "time saved" and "memory free" run against their kind.
    if _words(measure) & {"saved", "saving", "savings", "free", "idle", "speedup", "gain"}:
        return None
    return votes.pop() if len(votes) == 1 else None
