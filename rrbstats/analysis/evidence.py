"""The runs behind one row of a comparison: which count, in what strata, and which are left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rrbstats.model import Floats, Results, Run

from .options import Options
from .ordering import Interleaving, in_time_order, interleaving
from .pairing import pair_keys, shared_keys
from .subjects import Subject, metric_values

T = TypeVar("T")

# Formats that say nothing about the tool that measured.
PLAIN_FORMATS = ("table", "values", "numbers", "")


class Both(NamedTuple, Generic[T]):
    """One thing for each side."""

    baseline: T
    candidate: T


@dataclass(frozen=True)
class Sample:
    """One side's runs in one stratum, with their values.

    `ordered` says that they are in time order. `pairs` numbers each run's pair, if they are paired.
    """

    runs: tuple[Run, ...]
    values: Floats
    ordered: bool = False
    pairs: NDArray[np.intp] | None = None

    def units(self, values: Floats) -> Floats:
        """Give one value per pair (runs that share a pair are averaged), or else per run."""
        if self.pairs is None:
            return values
        return np.asarray(np.bincount(self.pairs, values) / np.bincount(self.pairs), dtype=float)


@dataclass(frozen=True)
class Stratum:
    """Both sides at one combination of the `within` labels."""

    name: str
    samples: Both[Sample]
    interleaving: Interleaving

    @property
    def paired(self) -> bool:
        return self.samples.baseline.pairs is not None


@dataclass(frozen=True)
class Evidence:
    """Everything that one row rests on.

    Attributes
    ----------
    given
        All of each side's runs.
    failed
        Those over the error tolerance.
    unusable
        Whether that left nothing to compare, so that `strata` hold failed runs, only for show.
    lacking, unpartnered
        Sound runs left out for want of the metric, or of a partner.
    lone_strata
        The strata that only one side has.
    """

    subject: Subject
    labels: Mapping[str, str]
    sides: Both[str]
    given: Both[tuple[Run, ...]]
    failed: Both[tuple[Run, ...]]
    strata: tuple[Stratum, ...] = ()
    unusable: bool = False
    lacking: tuple[Run, ...] = ()
    unpartnered: tuple[Run, ...] = ()
    lone_strata: tuple[str, ...] = ()

    def used(self, side: int) -> list[Run]:
        """List the runs that count, for the baseline (0) or the candidate (1)."""
        return [run for stratum in self.strata for run in stratum.samples[side].runs]

    @property
    def aggregate(self) -> bool:
        return any(run.aggregate for side in (0, 1) for run in self.used(side))

    @property
    def candidate_lost_more(self) -> bool:
        lost = [
            len(failed) / max(1, sum(not run.aggregate for run in given))
            for failed, given in zip(self.failed, self.given, strict=True)
        ]
        return lost[1] > lost[0]


def gather(
    subject: Subject,
    labels: Mapping[str, str],
    sides: Both[str],
    given: Both[tuple[Run, ...]],
    options: Options,
) -> Evidence:
    """Sort two sides' runs into those that count and those that do not."""

    def belongs(run: Run) -> bool:
        # A table's rows of other metrics are not runs that lack this one.
        foreign = run.format in PLAIN_FORMATS and subject.metric.measure not in run.measures
        return not foreign or is_failed(run, options.error_tolerance)

    given = Both(*(tuple(filter(belongs, runs)) for runs in given))
    failed = Both(
        *(tuple(run for run in runs if is_failed(run, options.error_tolerance)) for runs in given)
    )
    bare = Evidence(subject, labels, sides, given, failed)
    evidence = stratify(bare, options, without={*failed.baseline, *failed.candidate})
    if not evidence.strata and any(failed):
        return replace(stratify(bare, options, without=set()), unusable=True)
    return evidence


def is_failed(run: Run, tolerance: float) -> bool:
    """Say whether a run is over the error tolerance. One with no figures at all always is."""
    return run.error_rate > tolerance or not run.measures


def stratify(evidence: Evidence, options: Options, *, without: set[Run]) -> Evidence:
    """Fill in the strata from the given runs, less some and their partners."""
    on_side = [set(runs) for runs in evidence.given]
    everything = Results(tuple(dict.fromkeys(evidence.given.baseline + evidence.given.candidate)))
    strata, lone = [], []
    lacking: list[Run] = []
    unpartnered: list[Run] = []
    for key, group in everything.split(options.within).items():
        name = ", ".join(f"{k}={v}" for k, v in zip(options.within, key, strict=True))
        sides = [[run for run in group if run in members] for members in on_side]
        sound = [[run for run in runs if run not in without] for runs in sides]
        values = [metric_values(runs, evidence.subject.metric) for runs in sound]
        if not all(values):
            lone += [name] if any(values) else []
            continue
        lacking += [
            run
            for runs, found in zip(sound, values, strict=True)
            for run in runs
            if run not in found and run.measures and not run.aggregate
        ]
        stratum, alone = _stratum(name, sides, values, options.pair_by)
        strata += [stratum] if stratum else []
        unpartnered += alone
    return replace(
        evidence,
        strata=tuple(strata),
        lacking=tuple(lacking),
        unpartnered=tuple(unpartnered),
        lone_strata=tuple(lone),
    )


def _stratum(
    name: str, given: Sequence[list[Run]], values: Sequence[dict[Run, float]], pair_by: str | None
) -> tuple[Stratum | None, list[Run]]:
    """Build a stratum, and list the runs that never had a partner."""
    orders = [in_time_order(list(found)) for found in values]
    runs = [order or list(found) for order, found in zip(orders, values, strict=True)]
    raw = [[run for run in side if not run.aggregate] for side in given]
    printed = any(side[0].aggregate for side in runs)
    keys = None if printed else pair_keys(raw[0], raw[1], pair_by)
    alone: list[Run] = []
    numbers = None
    if keys is not None:
        ever_shared = set(shared_keys(keys, *raw))
        alone = [run for side in runs for run in side if keys.get(run) not in ever_shared]
        index = {key: number for number, key in enumerate(shared_keys(keys, *runs))}
        if not index:
            return None, alone
        runs = [[run for run in side if keys.get(run) in index] for side in runs]
        numbers = [np.array([index[keys[run]] for run in side]) for side in runs]
    samples = (
        Sample(
            tuple(runs[side]),
            np.array([values[side][run] for run in runs[side]]),
            ordered=orders[side] is not None,
            pairs=numbers[side] if numbers else None,
        )
        for side in (0, 1)
    )
    return Stratum(name, Both(*samples), interleaving(*runs)), alone
