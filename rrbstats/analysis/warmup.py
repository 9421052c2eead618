"""Finding and dropping the warm-up at the start of a run's series."""

from dataclasses import replace
from typing import Literal
from weakref import WeakKeyDictionary

from rrbstats.model import Results, Run, Series, UsageError
from rrbstats.model.metrics import usual_direction
from rrbstats.model.units import kind_of
from rrbstats.stats import SteadyState, steady_state

# Several rows ask about the same series.
_KNOWN: WeakKeyDictionary[Series, SteadyState] = WeakKeyDictionary()


def settles(name: str, series: Series) -> bool:
    """Say whether a series is a speed that should reach a steady state (memory, say, need not)."""
    speed = kind_of(series.unit) in ("time", "rate") or name in ("time", "latency", "value")
    return speed and not name.startswith("warmup") and name != "startup"


def settling_of(name: str, series: Series) -> SteadyState:
    """Classify a run's series."""
    if series not in _KNOWN:
        higher = (series.direction or usual_direction(name, series.unit)) == "higher"
        _KNOWN[series] = steady_state(series.values, higher_is_better=higher)
    return _KNOWN[series]


def drop_warmup(runs: Results, count: int | Literal["auto"] = "auto") -> Results:
    """Drop the first samples of each run's series of times or rates.

    Figures that the tool worked out itself, such as `throughput`, stay as they are.

    Parameters
    ----------
    runs
        Runs that hold iterations or requests in order.
    count
        How many samples to drop; or `"auto"`, to drop those before each run's steady state
        where it started slowly. `rrbstats.stats.steady_state` finds it.
    """
    if count != "auto" and (not isinstance(count, int) or count < 0):
        raise UsageError(f"the warm-up to drop must be 'auto' or a whole number; got {count!r}")

    def series_of(run: Run) -> dict[str, Series]:
        items = run.measures.items()
        return {
            name: each for name, each in items if isinstance(each, Series) and settles(name, each)
        }

    def trimmed(run: Run, name: str, series: Series) -> Series:
        if count == "auto":
            state = settling_of(name, series)
            return series.after(state.start or 0) if state.shape == "warmup" else series
        if count >= series.count:
            raise UsageError(f"{run.name} has only {series.count} samples of {name}; drop fewer")
        return series.after(count)

    if not any(map(series_of, runs)):
        raise UsageError("no run holds its iterations or requests in order, so none can be dropped")
    return runs.having(
        replace(
            run,
            measures={**run.measures, **{n: trimmed(run, n, s) for n, s in series_of(run).items()}},
        )
        for run in runs
    )
