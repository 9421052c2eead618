"""The options of a comparison, checked once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from rrbstats.model import WARNING_CODES, Metric, UsageError, unknown_choice
from rrbstats.model.labels import label_names

Names = str | Iterable[str]

GATE_CONDITIONS = ("worse", "clearly-worse", "inconclusive", *WARNING_CODES)
# In a mapping of thresholds, the key for the metrics that it does not name.
OTHER_METRICS = "*"

_NAME_LISTS = ("metric", "within", "each", "exact", "fail_on")
_CHOICES = {
    "test": ("t", "mann-whitney"),
    "correction": ("holm", "none"),
    "level": ("run", "sample"),
}


class CompareKeywords(TypedDict, total=False):
    """The keyword arguments of `compare` and `compare_by`. None means the default."""

    metric: Names | None
    better: Mapping[str, str] | None
    within: Names | None
    each: Names | None
    pair_by: str | None
    test: Literal["t", "mann-whitney"] | None
    alpha: float | None
    threshold: float | Mapping[str, float] | None
    detect: float | None
    correction: Literal["holm", "none"] | None
    level: Literal["run", "sample"] | None
    exact: Names | None
    error_tolerance: float | None
    fail_on: Names | None


@dataclass(frozen=True)
class Options:
    """`CompareKeywords` with the defaults filled in. `compare` describes each."""

    metric: tuple[str, ...] = ()
    better: Mapping[str, str] = field(default_factory=dict)
    within: tuple[str, ...] = ()
    each: tuple[str, ...] = ()
    pair_by: str | None = None
    test: str = "t"
    alpha: float = 0.05
    threshold: float = 0.01
    metric_thresholds: Mapping[str, float] = field(default_factory=dict)
    detect: float | None = None
    correction: str = "holm"
    level: str = "run"
    exact: tuple[str, ...] = ()
    error_tolerance: float = 0.0001
    fail_on: tuple[str, ...] = ()

    @classmethod
    def of(cls, *layers: Mapping[str, Any]) -> "Options":
        """Build from keyword arguments. Later layers override earlier ones."""
        given = {
            key: value for layer in layers for key, value in layer.items() if value is not None
        }
        if strange := [key for layer in layers for key in layer if key not in _KEYWORDS]:
            raise TypeError(str(unknown_choice("option", strange[0], _KEYWORDS)))
        given |= {key: label_names(given[key]) for key in _NAME_LISTS if key in given}
        if isinstance(given.get("threshold"), Mapping):
            named = dict(given.pop("threshold"))
            given["threshold"] = named.pop(OTHER_METRICS, cls.threshold)
            given["metric_thresholds"] = named
        return cls(**given)

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise unknown_choice(name, getattr(self, name), choices)
        for condition in set(self.fail_on).difference(GATE_CONDITIONS):
            raise unknown_choice("--fail-on condition", condition, GATE_CONDITIONS)
        _check("alpha", self.alpha, 1e-12, 0.5, example=0.05)
        _check("the error tolerance", self.error_tolerance, 0, 1, example=0.0001)
        for threshold in (self.threshold, *self.metric_thresholds.values()):
            _check("a threshold", threshold, 0, 100, example=0.01)
        if self.detect is not None:
            _check("the change to detect", self.detect, 1e-9, 100, example=0.02)

    def threshold_for(self, metric: Metric) -> float:
        """Give the metric's own threshold, or its measure's, or the general one."""
        named = [name for name in self.metric_thresholds if covers(name, metric)]
        return self.metric_thresholds[max(named, key=len)] if named else self.threshold

    def is_exact(self, metric: Metric) -> bool:
        return any(covers(name, metric) for name in self.exact)


_KEYWORDS = tuple(CompareKeywords.__annotations__)


def covers(name: str, metric: Metric) -> bool:
    """Say whether a name in an option means this metric: itself, or its whole measure."""
    named = Metric.parse(name)
    alike = named.measure.casefold() == metric.measure.casefold()
    return alike and named.statistic in (None, metric.statistic)


def _check(name: str, value: object, low: float, high: float, *, example: float) -> None:
    if not isinstance(value, int | float) or not low <= value <= high:
        raise UsageError(
            f"{name} must be a fraction from {low:g} to {high:g}, such as {example}; got {value!r}"
        )
