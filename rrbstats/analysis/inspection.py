"""What a set of runs holds: formats, metrics and the labels that vary."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from rrbstats.model import Caveat, Metric, Results
from rrbstats.model.document import Document, Table
from rrbstats.model.labels import in_version_order, label_names
from rrbstats.model.metrics import usual_direction
from rrbstats.model.tabular import Presentable
from rrbstats.model.text import counted, listing

from .checks.findings import from_readers, merge
from .sides import stored_options
from .subjects import default_metrics, resolve_metric


@dataclass(frozen=True, repr=False, eq=False)
class Inspection(Presentable):
    """An overview of runs, to choose `--by` and `--metric` from."""

    runs: Results
    warnings: tuple[Caveat, ...]
    only_labels: tuple[str, ...] = ()
    only_metrics: tuple[str, ...] = ()

    def _metrics(self) -> list[dict[str, Any]]:
        fixed = label_names(stored_options(self.runs).get("metric"))
        defaults = list(fixed) or [metric.name for metric in default_metrics(self.runs)]
        counts: Counter[tuple[str, str, str | None]] = Counter()
        for run in self.runs:
            present = [n for n in self.only_metrics or defaults if run.value(n) is not None]
            for name in dict.fromkeys(present if self.only_metrics else present + run.metrics()):
                measure = Metric.parse(name).measure
                held = run.measures.get(measure) or run.measures[name]
                counts[name, held.unit, held.direction or usual_direction(measure, held.unit)] += 1
        return [
            {"name": name, "unit": unit, "direction": way, "runs": n, "default": name in defaults}
            for (name, unit, way), n in counts.items()
        ]

    def _labels(self) -> dict[str, dict[str, int]]:
        names = self.only_labels or self.runs.labels()
        counts = {name: Counter(run.label(name) for run in self.runs) for name in names}
        return {name: {v: seen[v] for v in in_version_order(seen)} for name, seen in counts.items()}

    def to_dict(self) -> dict[str, Any]:
        labels = self._labels()
        return {
            "schema": 1,
            "files": len({run.source for run in self.runs}),
            "formats": dict(Counter(run.format for run in self.runs)),
            "runs": sum(not run.aggregate for run in self.runs),
            "aggregates": sum(run.aggregate for run in self.runs),
            "runs_with_errors": sum(run.error_rate > 0 for run in self.runs),
            "metrics": self._metrics(),
            "labels": {name: values for name, values in labels.items() if len(values) > 1},
            "constant_labels": {n: next(iter(v)) for n, v in labels.items() if len(v) == 1},
            "warnings": [warning.to_dict() for warning in self.warnings],
        }

    def to_records(self) -> list[dict[str, Any]]:
        found = self.to_dict()
        rows = [("format", name, "", count) for name, count in found["formats"].items()]
        rows += [("metric", each["name"], each["unit"], each["runs"]) for each in found["metrics"]]
        rows += [
            ("label", k, v, n) for k, values in found["labels"].items() for v, n in values.items()
        ]
        return [dict(zip(("kind", "name", "value", "runs"), row, strict=True)) for row in rows]

    def to_document(self) -> Document:
        found = self.to_dict()
        counts = [(found["runs"], "run"), (found["aggregates"], "printed aggregate")]
        held = " and ".join(counted(count, noun) for count, noun in counts if count)
        defaults = [each["name"] for each in found["metrics"] if each["default"]]
        varying = tuple(
            (name, listing((f"{value or '(none)'} ({n})" for value, n in values.items()), most=8))
            for name, values in found["labels"].items()
        )
        tables = [
            Table("Metrics", ("measure", "offers"), _offers(found["metrics"]), ("offers",)),
            Table("Labels that vary", ("label", "values (runs)"), varying, ("values (runs)",)),
        ]
        notes = [f"Compared by default: {listing(dict.fromkeys(defaults), most=8) or 'nothing'}."]
        notes += [] if varying else ["No label varies; --pattern can take some from the paths."]
        if found["runs_with_errors"]:
            notes.append(f"Errors in {counted(found['runs_with_errors'], 'run')}.")
        return Document(
            headline=f"{held} in {counted(found['files'], 'file')} ({', '.join(found['formats'])})",
            tables=tuple(table for table in tables if table.rows),
            notes=tuple(notes),
            warnings=self.warnings,
        )


def _offers(metrics: list[dict[str, Any]]) -> tuple[tuple[str, str], ...]:
    """Give a line per measure: its unit, its direction and its statistics."""
    statistics: dict[tuple[str, str], list[str]] = {}
    for each in metrics:
        measure = Metric.parse(each["name"]).measure
        way = f"{each['direction']} is better" if each["direction"] else "direction not known"
        listed = statistics.setdefault((measure, f"{each['unit'] or 'no unit'}, {way}"), [])
        listed += [each["name"].removeprefix(measure)] if each["name"] != measure else []
    return tuple(
        (measure, f"{facts}: {listing(names, most=12)}" if names else facts)
        for (measure, facts), names in statistics.items()
    )


def inspect(
    runs: Results,
    *,
    by: str | Iterable[str] | None = None,
    metric: str | Iterable[str] | None = None,
) -> Inspection:
    """Describe what the runs hold: their formats, their metrics and the labels that vary.

    `by` and `metric` narrow the lists to those labels and metrics.
    """
    labels = tuple(runs.resolve_label(name) for name in label_names(by))
    metrics = tuple(resolve_metric(runs, name).name for name in label_names(metric))
    return Inspection(runs, merge(from_readers(runs), runs.warnings), labels, metrics)
