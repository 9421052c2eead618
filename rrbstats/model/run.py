"""The run: one batch, process or load test, and the unit of evidence."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .caveats import Caveat
from .measures import Measure
from .metrics import Metric

STOPPING = "stopping"


@dataclass(frozen=True, eq=False)
class Design:
    """What a file or folder that holds every side says about how to compare them.

    Attributes
    ----------
    label
        The label that tells the sides apart.
    sides
        Its values, baseline first.
    experiment
        Names the experiment whose rounds these are. Rounds of two experiments are not paired.
    sequential
        Whether measuring could stop on the result, so that only the sequential test is valid.
    options
        Keyword arguments of `compare` that were fixed before measuring.
    """

    label: str
    sides: tuple[str, ...]
    experiment: str | None = None
    sequential: bool = False
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Run:
    """One run's measures, and what is known about how it was made.

    Attributes
    ----------
    measures
        By name. Empty for a run that failed outright.
    labels
        Text by name. A label that only other runs have reads as "".
    errors
        Counts of failed operations by kind. A run that failed outright has `{"failed": 1}`.
    attempts
        How many operations were tried, failed ones included.
    source, place
        The file, and where in it if it holds several runs (`line 12`, `fork 2`).
    format
        The reader's name.
    timestamp
        Epoch seconds.
    round
        Runs of different sides that share a round are partners.
    sequence
        The run's place in time among those of its source with the same labels, if known.
    aggregate
        True for printed figures that stand for many runs. They are shown but never tested.
    default_metrics
        What to compare when the user names nothing, as far as the run has them.
    warnings
        What the reader saw. A message does not name the run, so that repeats can be merged.
    """

    measures: Mapping[str, Measure]
    labels: Mapping[str, str] = field(default_factory=dict)
    errors: Mapping[str, int] = field(default_factory=dict)
    attempts: int | None = None
    source: str = ""
    place: str = ""
    format: str = ""
    timestamp: float | None = None
    round: int | None = None
    sequence: float | None = None
    aggregate: bool = False
    default_metrics: tuple[str, ...] = ()
    design: Design | None = None
    warnings: tuple[Caveat, ...] = ()

    @property
    def name(self) -> str:
        """Where to find the run."""
        return f"{self.source} {self.place}".strip()

    @cached_property
    def error_rate(self) -> float:
        """The share of attempts that failed; 1 if some did and the attempts are not known.

        A table may give it as `error_rate`, or as `errors` or `failures` out of `requests`.
        """
        failures, attempts = float(sum(self.errors.values())), float(self.attempts or 0)
        if self.format == "table" and not self.aggregate and not failures:
            if rate := self.value("error_rate"):
                return min(1.0, rate / (100 if self.measures["error_rate"].unit == "%" else 1))
            failures = self.value("errors") or self.value("failures") or 0.0
            stated = self.label("requests")
            attempts = self.value("requests") or (int(stated) if stated.isdecimal() else 0)
        return max(0.0, failures) / max(failures, attempts, 1)

    @property
    def sequential(self) -> bool:
        """Whether measuring could stop on the result. Tables say so as `stopping=sequential`."""
        stated = self.labels.get(STOPPING) == "sequential"
        return stated or bool(self.design and self.design.sequential)

    def label(self, name: str) -> str:
        """Give a label's value. `source` and `round` can be asked for too."""
        if name in self.labels:
            return self.labels[name]
        if name == "round" and self.round is not None:
            return str(self.round)
        return self.source if name == "source" else ""

    def answers_to(self, name: str) -> set[str]:
        """Give the values that select this run. A printed figure's source is also what it cites."""
        cited = name == "source" and self.aggregate and self.place
        return {self.label(name), *([self.place] if cited else [])}

    def value(self, metric: str | Metric) -> float | None:
        """Give this run's one value of a metric, or None if it lacks it."""
        wanted = Metric.parse(metric) if isinstance(metric, str) else metric
        measure = self.measures.get(wanted.measure)
        return None if measure is None else measure.statistic(wanted.statistic)

    def metrics(self) -> list[str]:
        """Name the metrics that this run offers."""
        names = []
        for name, measure in self.measures.items():
            statistics = measure.statistics() or ("value",)
            names += [name if each == "value" else f"{name}.{each}" for each in statistics]
        return names
