"""A set of runs, and the ways to select and group them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from .caveats import Caveat
from .errors import InputError, UsageError, unknown_choice
from .labels import in_version_order, label_names, version_key
from .measures import Scalar
from .metrics import Direction, Metric, usual_direction
from .run import Run
from .tabular import Tabular
from .text import counted, listing
from .tidy import tidy_records
from .units import kind_of


@dataclass(frozen=True, eq=False, repr=False)
class Results(Tabular, Sequence[Run]):
    """Runs, with the warnings from loading them. `+` joins two sets."""

    runs: tuple[Run, ...]
    warnings: tuple[Caveat, ...] = ()

    @overload
    def __getitem__(self, index: int) -> Run: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Run | Self:
        return self.having(self.runs[index]) if isinstance(index, slice) else self.runs[index]

    def __iter__(self) -> Iterator[Run]:
        return iter(self.runs)

    def __len__(self) -> int:
        return len(self.runs)

    def __add__(self, other: "Results") -> "Results":
        warnings = tuple(dict.fromkeys(self.warnings + other.warnings))
        return Results(self.runs + other.runs, warnings)

    def __repr__(self) -> str:
        varying = listing(self.varying_labels(), most=6)
        parts = [counted(len(self), "run"), f"measures: {listing(self.measures(), most=6)}"]
        return f"<Results: {'; '.join(parts + [f'varying: {varying}'] * bool(varying))}>"

    def having(self, runs: Iterable[Run]) -> Self:
        """Give a set of other runs with the same warnings."""
        return replace(self, runs=tuple(runs))

    def labels(self) -> list[str]:
        """Name every label that some run has."""
        return list(dict.fromkeys(name for run in self for name in run.labels))

    def label_values(self, label: str) -> list[str]:
        """Give a label's distinct values in version order."""
        return in_version_order(run.label(label) for run in self)

    def varying_labels(self) -> dict[str, list[str]]:
        """Give the labels that have more than one value, with their values."""
        found = {label: self.label_values(label) for label in self.labels()}
        return {label: values for label, values in found.items() if len(values) > 1}

    def measures(self) -> list[str]:
        """Name every measure that some run has."""
        return list(dict.fromkeys(name for run in self for name in run.measures))

    def metrics(self) -> list[str]:
        """Name the metrics on offer. A measure with samples gives any other percentile too."""
        return list(dict.fromkeys(name for run in self for name in run.metrics()))

    def resolve_label(self, name: str) -> str:
        """Give a label's own spelling, whatever the letter case, or raise an error."""
        known = self.labels()
        if name in known or name == "source":
            return name
        if name == "round" and any(run.round is not None for run in self):
            return name
        alike = [label for label in known if label.casefold() == name.casefold()]
        if len(alike) == 1:
            return alike[0]
        varying = self.varying_labels()
        raise unknown_choice("label", name, sorted(known, key=lambda label: label not in varying))

    def where(self, conditions: Mapping[str, object] | None = None, /, **more: object) -> Self:
        """Keep the runs whose labels have the given values.

        A value may be a list of alternatives. One that no run has is an error.

        >>> runs.where(ruby=["2.5.0", "2.6.0"], threads=4)  # doctest: +SKIP
        """
        kept = self.runs
        asked = {**(conditions or {}), **more}
        for name, wanted in asked.items():
            label = self.resolve_label(name)
            several = isinstance(wanted, Iterable) and not isinstance(wanted, str)
            values = {str(each) for each in (wanted if several else [wanted])}  # type: ignore[attr-defined]
            present = in_version_order(value for run in self for value in run.answers_to(label))
            if absent := sorted(values.difference(present)):
                raise unknown_choice(f"{label} value", absent[0], [v or "''" for v in present])
            kept = tuple(run for run in kept if run.answers_to(label) & values)
        if asked and not kept:
            together = " and ".join(f"{name}={value}" for name, value in asked.items())
            raise UsageError(f"no run has {together}; drop one of the conditions")
        return self.having(kept)

    def group_by(self, labels: str | Iterable[str] | None) -> dict[tuple[str, ...], Self]:
        """Split into groups keyed by the labels' values, in version order."""
        return self.split([self.resolve_label(name) for name in label_names(labels)])

    def split(self, names: Sequence[str]) -> dict[tuple[str, ...], Self]:
        """Do as `group_by` does, taking a label that no run has to be empty."""
        if not names:
            return {(): self} if self.runs else {}
        groups: dict[tuple[str, ...], list[Run]] = {}
        for run in self:
            groups.setdefault(tuple(run.label(name) for name in names), []).append(run)
        ordered = sorted(groups, key=lambda key: [version_key(value) for value in key])
        return {key: self.having(groups[key]) for key in ordered}

    def with_labels(self, labels: Mapping[str, object] | None = None, /, **more: object) -> Self:
        """Set labels on every run, as before joining two sets with `+`."""
        added = {name: str(value) for name, value in {**(labels or {}), **more}.items()}
        return self.having(replace(run, labels={**run.labels, **added}) for run in self)

    def with_directions(self, better: Mapping[str, str], *, strict: bool = True) -> Self:
        """Say which way is better for measures: `{"score": "higher"}`.

        With `strict`, a measure that no run has is an error.
        """
        directions: dict[str, Direction] = {}
        for metric, direction in better.items():
            measure = Metric.parse(metric).measure
            if strict and measure not in self.measures():
                raise unknown_choice("metric", metric, self.measures())
            if direction not in ("lower", "higher"):
                raise unknown_choice("direction", direction, ["lower", "higher"])
            directions[measure] = "lower" if direction == "lower" else "higher"

        def directed(run: Run) -> Run:
            changed = {
                name: replace(run.measures[name], direction=direction)
                for name, direction in directions.items()
                if name in run.measures
            }
            return replace(run, measures={**run.measures, **changed})

        return self.having(map(directed, self)) if directions else self

    def to_records(self, metrics: Iterable[str] | None = None) -> list[dict[str, Any]]:
        """Give one row per run and metric, in a layout that `load` reads back."""
        return tidy_records(self.runs, metrics)


def from_values(
    values: ArrayLike,
    *,
    metric: str = "value",
    unit: str = "",
    better: Direction | None = None,
    labels: Mapping[str, object] | None = None,
    in_order: bool = False,
) -> Results:
    """Make one run of each number.

    Parameters
    ----------
    values
        One figure per run. Requests or iterations inside one run are not runs.
    metric, unit, better
        What the numbers are. With none of them given, lower is taken as better.
    labels
        Labels for every run.
    in_order
        Whether the values are in the order in which they were measured, which lets `compare`
        allow for drift.

    Examples
    --------
    >>> from_values([12.1, 11.8, 12.4], metric="time", unit="ms")
    <Results: 3 runs; measures: time>
    """
    try:
        numbers = np.asarray(values if hasattr(values, "__len__") else list(values), dtype=float)  # type: ignore[arg-type]
    except (TypeError, ValueError) as error:
        raise InputError(f"values must be a list of numbers: {error}") from error
    if numbers.ndim != 1 or not numbers.size:
        raise InputError("values must be a flat list of at least one number")
    held = Scalar(1.0).stated_in(unit).unit
    if kind_of(held) and (numbers < 0).any():
        raise InputError(f"values in {unit} cannot be negative, but one is {numbers.min():g}")
    if better is None and metric == "value" and usual_direction(metric, held) is None:
        better = "lower"
    runs = (
        Run(
            {metric: Scalar(float(number)).stated_in(unit)},
            place=f"value {index}",
            format="values",
            sequence=index if in_order else None,
            default_metrics=(metric,),
        )
        for index, number in enumerate(numbers, 1)
    )
    directions = {metric: better} if better else {}
    return Results(tuple(runs)).with_labels(labels).with_directions(directions)
