"""One row of a comparison: one candidate against the baseline, on one metric."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal

from rrbstats.model import Direction
from rrbstats.model.labels import spoken
from rrbstats.stats import Outcome
from rrbstats.stats.results import Interval

Verdict = Literal["better", "worse", "same", "inconclusive"]

GEOMEAN = "geomean"


@dataclass(frozen=True)
class ComparisonRow:
    """The fields are the JSON keys; docs/statistics.md says how each is decided.

    `change` and `interval` are fractions, candidate against baseline, in the metric's own
    direction: -0.1 is a 10% fall, which is good for a time and bad for a rate.
    """

    baseline: str
    candidate: str
    labels: Mapping[str, str]
    metric: str
    unit: str
    direction: Direction
    baseline_runs: int
    candidate_runs: int
    baseline_excluded: int
    candidate_excluded: int
    estimator: str
    baseline_value: float | None
    candidate_value: float | None
    change: float | None
    interval: Interval | None
    difference: float | None
    difference_interval: Interval | None
    test: str
    paired: bool
    p_value: float | None
    p_adjusted: float | None
    verdict: Verdict
    reason: str | None
    runs_needed: int | None
    tests: Mapping[str, Outcome]
    threshold: float
    widening: float = 1.0
    geomean: bool = False

    @property
    def name(self) -> str:
        """What warnings call this row."""
        return " ".join([self.candidate, *spoken(self.labels), self.metric])

    @property
    def regression_range(self) -> Interval | None:
        """The least and the most that the interval allows the metric to have worsened by."""
        ends = self.interval
        if ends is None and self.change is None and self.difference_interval:
            size = abs(self.baseline_value or 0) or 1e-300
            ends = (self.difference_interval[0] / size, self.difference_interval[1] / size)
        return ends and ((-ends[1], -ends[0]) if self.direction == "higher" else ends)

    def to_dict(self) -> dict[str, Any]:
        plain = {each.name: getattr(self, each.name) for each in fields(self)}
        ranks, carrot = self.tests["mann-whitney"], self.tests["optcarrot"]
        return plain | {
            "labels": dict(self.labels),
            "interval": self.interval and list(self.interval),
            "difference_interval": self.difference_interval and list(self.difference_interval),
            "tests": {
                "mann-whitney": {"statistic": ranks.statistic, "p_value": ranks.p_value},
                "optcarrot": {
                    "statistic": carrot.statistic,
                    "df": carrot.df,
                    "p_value": carrot.p_value,
                },
            },
        }

    def to_record(self) -> dict[str, Any]:
        """Give the fields flat, for a DataFrame or CSV."""
        record: dict[str, Any] = {}
        plain = self.to_dict()
        for key, value in plain.items():
            if key == "labels":
                record |= {f"label.{k}" if k in plain else k: v for k, v in value.items()}
            elif key.endswith("interval"):
                record[f"{key}_low"], record[f"{key}_high"] = value or (None, None)
            elif key == "tests":
                record |= {f"{k.replace('-', '_')}_p": v["p_value"] for k, v in value.items()}
            else:
                record[key] = value
        return record
