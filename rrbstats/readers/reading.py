"""Reading one source into finished runs."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from rrbstats.model import InputError, Measure, Metric, Run, UsageError
from rrbstats.model.metrics import kind_named
from rrbstats.model.units import kind_of, parse_unit

from .paths import PathPattern, timestamp_in
from .registry import choose_reader
from .source import Source


@dataclass(frozen=True)
class ReadOptions:
    """What the user said about files that do not say it themselves.

    `units` maps a measure's name to a unit; under the key "" it is for any measure that it suits.
    """

    input_format: str | None = None
    pattern: PathPattern | None = None
    units: Mapping[str, str] = field(default_factory=dict)


class Reading(NamedTuple):
    """A source's runs, and the other paths that it accounts for."""

    runs: tuple[Run, ...]
    companions: tuple[Path, ...] = ()


def read_source(source: Source, options: ReadOptions) -> Reading:
    """Read a source in whatever format it has. Errors do not name it: the caller does."""
    name, reader = choose_reader(source, options.input_format)
    runs = list(reader.read(source))
    if not runs:
        raise InputError(f"is in the {name} format but holds no results")
    inherited: dict[str, str] = {}
    imposed: dict[str, str] = {}
    timestamp = None
    if source.path:
        inherited["folder"] = Path(os.path.abspath(source.path)).parent.name  # noqa: PTH100
        imposed = options.pattern.labels(source.path) if options.pattern else {}
        timestamp = timestamp_in(source.path)
    finished = (
        replace(
            run,
            labels={**inherited, **run.labels, **imposed},
            source=run.source or source.name,
            format=run.format or name,
            timestamp=timestamp if run.timestamp is None else run.timestamp,
        )
        for run in runs
    )
    companions = getattr(reader, "companions", None)
    beside = tuple(companions(source)) if companions and source.path else ()
    return Reading(with_units(finished, options.units), beside)


def with_units(runs: Iterable[Run], units: Mapping[str, str]) -> tuple[Run, ...]:
    """Give the user's units to the measures that state none."""
    if not units:
        return tuple(runs)
    by_measure = {Metric.parse(name).measure: unit for name, unit in units.items()}

    def stated(name: str, measure: Measure) -> Measure:
        unit = by_measure.get(name, by_measure.get(""))
        if measure.unit or not unit:
            return measure
        kind = kind_of(parse_unit(unit).unit)
        if kind_named(name) not in (None, kind):
            if name in by_measure:
                raise UsageError(f"{name} is a {kind_named(name)}, which {unit!r} is not")
            return measure
        lowest = measure.statistic("p0") or measure.statistic(None) or 0
        if kind and lowest < 0:
            raise InputError(f"{name} is {lowest:g}, which no {kind} can be; check the unit")
        # Bare numbers are only assumed to be better when lower; a unit says more.
        direction = None if kind and name == "value" else measure.direction
        return replace(measure.stated_in(unit), direction=direction)

    return tuple(
        replace(run, measures={name: stated(name, each) for name, each in run.measures.items()})
        for run in runs
    )
