"""Planning the next experiment from the spread of runs already made."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from rrbstats.model import Caveat, Metric, Results, Run, UsageError
from rrbstats.model.document import Document, Table
from rrbstats.model.labels import label_names
from rrbstats.model.tabular import Presentable
from rrbstats.model.text import significant
from rrbstats.stats import detectable_change, runs_needed
from rrbstats.stats.power import split_variance
from rrbstats.stats.student import Moments

from .checks import check_groups
from .evidence import is_failed
from .options import Options
from .sample_level import has_samples, pooled_samples
from .sides import separating_labels
from .subjects import default_metrics, metric_values, resolve_metric


@dataclass(frozen=True)
class PlanRow:
    """What one group's spread on one metric allows.

    Attributes
    ----------
    spread
        The standard deviation of the runs' logarithms: 0.02 is a scatter of about 2%.
    detectable
        The smallest change that `runs` a side detect.
    runs_needed
        The runs a side that detect the change asked about.
    between_share
        The share of the variance of a run's mean that lies between runs. More runs always cut
        it; longer ones do only if they outlast the machine's slow spells. None where the runs
        hold no samples.
    """

    group: str
    metric: str
    runs: int
    spread: float
    detectable: float
    runs_needed: int
    between_share: float | None

    @property
    def advice(self) -> str:
        if self.between_share is None:
            return ""
        return "more runs" if self.between_share >= 0.5 else "longer runs"


@dataclass(frozen=True, repr=False, eq=False)
class Plan(Presentable):
    """The result of `plan`."""

    rows: tuple[PlanRow, ...]
    warnings: tuple[Caveat, ...]
    detect: float
    alpha: float
    power: float

    def to_records(self) -> list[dict[str, Any]]:
        return [asdict(row) for row in self.rows]

    def to_dict(self) -> dict[str, Any]:
        asked = {"detect": self.detect, "alpha": self.alpha, "power": self.power}
        warnings = [warning.to_dict() for warning in self.warnings]
        return {"schema": 1, **asked, "plans": self.to_records(), "warnings": warnings}

    def to_document(self) -> Document:
        def share(fraction: float | None) -> str:
            return "-" if fraction is None else f"{significant(100 * fraction, 2)}%"

        needed = f"runs for {100 * self.detect:g}%"
        columns = ("", "runs", "spread", "detects", needed, "between runs", "gains from")
        tables = tuple(
            Table(
                metric,
                columns,
                tuple(
                    (
                        *(row.group, str(row.runs), share(row.spread), share(row.detectable)),
                        *(f"{row.runs_needed:,}", share(row.between_share), row.advice),
                    )
                    for row in self.rows
                    if row.metric == metric
                ),
                ("gains from",),
            ).without_empty_columns()
            for metric in dict.fromkeys(row.metric for row in self.rows)
        )
        method = f"Unpaired t on logs, alpha {self.alpha:g}, {share(self.power)} power, runs a side"
        return Document(method=method, tables=tables, warnings=self.warnings)


def plan(
    runs: Results,
    *,
    by: str | Iterable[str] | None = None,
    metric: str | Iterable[str] | None = None,
    detect: float = 0.01,
    runs_per_side: int | None = None,
    alpha: float = 0.05,
    power: float = 0.8,
) -> Plan:
    """Say what experiments like these can detect, and whether more or longer runs help most.

    Parameters
    ----------
    runs
        Earlier runs, whose spread the new ones are expected to share.
    by
        Labels that split them into groups of like runs.
    metric
        One or more metrics; by default, the format's own.
    detect
        The change to give `runs_needed` for.
    runs_per_side
        The design to give `detectable` for; by default, as many runs as each group has.

    Examples
    --------
    >>> from rrbstats import from_values
    >>> plan(from_values([100, 103, 98, 101, 97]), detect=0.05).rows[0].runs_needed
    5
    """
    options = Options.of({"detect": detect, "alpha": alpha})
    if not alpha < power < 1 or (runs_per_side is not None and runs_per_side < 2):
        raise UsageError("power must lie between alpha and 1, and runs_per_side be at least 2")
    metrics = [resolve_metric(runs, name) for name in label_names(metric)] or default_metrics(runs)
    labels = [runs.resolve_label(name) for name in label_names(by)]
    labels += separating_labels([runs], labels)
    sound = runs.having(run for run in runs if not is_failed(run, options.error_tolerance))
    groups = {",".join(key) or "all": group for key, group in sound.split(labels).items()}
    rows = []
    for each in metrics:
        for name, group in groups.items():
            values = metric_values((run for run in group if not run.aggregate), each)
            if len(set(values.values())) > 1 and min(values.values()) > 0:
                spread = math.sqrt(Moments.of(np.log(list(values.values()))).variance)
                count = runs_per_side or len(values)
                rows.append(
                    PlanRow(
                        group=name,
                        metric=each.name,
                        runs=count,
                        spread=spread,
                        detectable=detectable_change(count, spread, alpha=alpha, power=power),
                        runs_needed=runs_needed(detect, spread, alpha=alpha, power=power),
                        between_share=_between_share(list(values), each),
                    )
                )
    if not rows:
        raise UsageError(
            "planning needs at least two like runs whose values are above zero and differ"
        )
    return Plan(tuple(rows), check_groups(groups), detect, alpha, power)


def _between_share(runs: list[Run], metric: Metric) -> float | None:
    if not has_samples(runs, metric) or metric.statistic not in (None, "mean", "p50"):
        return None
    pools = [pooled_samples([run], metric.measure) for run in runs]
    if max(pool.count for pool in pools) < 2:
        return None
    return split_variance([Moments.of(pool.values, pool.counts) for pool in pools]).between_share
