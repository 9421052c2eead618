"""A summary in the layout of the `process.rb` scripts of RRB and RSB."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from rrbstats.analysis import Summary
from rrbstats.analysis.sample_level import has_samples, pooled_samples
from rrbstats.model import Distribution, Metric, Results, UsageError
from rrbstats.model.tabular import Presentable

from .structured import write_json

_ERROR_KINDS = ("connect", "read", "write", "status", "timeout")


def _pool(runs: Results, measure: str) -> Distribution | None:
    return pooled_samples(runs, measure) if has_samples(runs, Metric(measure, measure)) else None


def _percentiles(pool: Distribution | None, ranks: Iterable[int]) -> dict[str, float | None]:
    return {str(rank): float(pool.percentiles(rank)) if pool else None for rank in ranks}


def _moments(name: str, pool: Distribution | None) -> dict[str, float | None]:
    statistics = {"mean": "mean", "median": "p50", "variance": "variance"}
    return {
        f"{name}_{key}": pool.statistic(each) if pool else None for key, each in statistics.items()
    }


def _throughputs(runs: Results, metric: str) -> dict[str, Any]:
    values = sorted(value for run in runs if (value := run.value(metric)) is not None)
    pool = Distribution.from_samples(values) if values else None
    return {"throughputs": values, **_moments("throughput", pool)}


def _rrb(runs: Results) -> dict[str, Any]:
    latency = _pool(runs, "latency")
    return {
        "data_points": latency.count if latency else 0,
        "full_runs": len(runs),
        "request_percentiles": _percentiles(latency, (0, 1, 5, 10, 50, 90, 95, 99, 100)),
        "run_percentiles": _percentiles(_pool(runs, "run_time"), (0, 10, 50, 90, 100)),
        **_throughputs(runs, "throughput"),
        **_moments("startup", _pool(runs, "startup")),
    }


def _rsb(runs: Results) -> dict[str, Any]:
    latency, rate = _pool(runs, "latency"), _pool(runs, "sampled_rate")
    errors: Counter[str] = sum((Counter(run.errors) for run in runs), Counter())
    return {
        "request_percentiles": _percentiles(latency, range(101)),
        "rate_percentiles": _percentiles(rate, range(0, 101, 5)),
        **_throughputs(runs, "histogram_throughput"),
        "cohort_samples": latency.count if latency else 0,
        "cohort_batches": len(runs),
        **_moments("latency", latency),
        **_moments("rate", rate),
        "error_total": errors.total(),
        "error_rate": latency and errors.total() / latency.count,
        "errors_by_type": dict.fromkeys(_ERROR_KINDS, 0) | errors,
    }


def _cohort(name: str, runs: Results) -> dict[str, Any]:
    if all(run.format == "rrb" for run in runs):
        return _rrb(runs)
    if all("histogram_throughput" in run.measures or run.error_rate for run in runs):
        return _rsb(runs)
    raise UsageError(
        f"--format process needs RRB files, or RSB files or wrk dumps with histograms, and {name} "
        "has others; use --format json"
    )


def write(result: Presentable) -> str:
    if not isinstance(result, Summary):
        raise UsageError("only a summary can be written in the process format")
    return write_json(
        {
            "cohort_indices": list(result.groups[0].labels),
            "input_files": list(dict.fromkeys(r.source for g in result.groups for r in g.runs)),
            "processed": {"cohort": {g.name: _cohort(g.name, g.runs) for g in result.groups}},
            "warnings": [warning.to_dict() for warning in result.warnings],
        }
    )
