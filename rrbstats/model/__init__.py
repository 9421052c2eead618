"""Runs, measures, labels, units, warnings and errors. Depends on numpy alone."""

from .caveats import WARNING_CODES, Caveat, RrbstatsWarning
from .errors import InputError, NotAResultError, RrbstatsError, UsageError, unknown_choice
from .measures import Distribution, Floats, Measure, Printed, Sampled, Scalar, Series
from .metrics import LOAD_TEST_METRICS, Direction, Metric
from .results import Results, from_values
from .run import Design, Run

__all__ = [
    "LOAD_TEST_METRICS",
    "WARNING_CODES",
    "Caveat",
    "Design",
    "Direction",
    "Distribution",
    "Floats",
    "InputError",
    "Measure",
    "Metric",
    "NotAResultError",
    "Printed",
    "Results",
    "RrbstatsError",
    "RrbstatsWarning",
    "Run",
    "Sampled",
    "Scalar",
    "Series",
    "UsageError",
    "from_values",
    "unknown_choice",
]
