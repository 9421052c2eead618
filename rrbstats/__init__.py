"""Is B faster than A, by how much, and can I trust that?

>>> import rrbstats as rrb
>>> rrb.compare(rrb.load("before/"), rrb.load("after/"))  # doctest: +SKIP
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import stats
    from .analysis import (
        Comparison,
        ComparisonRow,
        Summary,
        compare,
        compare_by,
        drop_warmup,
        inspect,
        plan,
        summarize,
    )
    from .model import (
        Caveat,
        Distribution,
        InputError,
        Printed,
        Results,
        RrbstatsError,
        RrbstatsWarning,
        Run,
        Scalar,
        Series,
        UsageError,
        from_values,
    )
    from .output import render
    from .readers import load

__version__ = "0.1.0"

__all__ = [
    "Caveat",
    "Comparison",
    "ComparisonRow",
    "Distribution",
    "InputError",
    "Printed",
    "Results",
    "RrbstatsError",
    "RrbstatsWarning",
    "Run",
    "Scalar",
    "Series",
    "Summary",
    "UsageError",
    "compare",
    "compare_by",
    "drop_warmup",
    "from_values",
    "inspect",
    "load",
    "plan",
    "render",
    "stats",
    "summarize",
]

_SUBPACKAGES = ("charts", "report", "runner", "stats", "studies", "testing")
# Cheapest first: a name costs the import of its own layer and of those before it.
_LAYERS = ("model", "readers", "analysis", "output")


def __getattr__(name: str) -> Any:
    """Import on first use, so that `rrbstats --help` does not wait for numpy."""
    if name in _SUBPACKAGES:
        return import_module(f".{name}", __name__)
    for layer in _LAYERS if name in __all__ else ():
        module = import_module(f".{layer}", __name__)
        if name in module.__all__:
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
