"""The data sets that ship with rrbstats, and helpers for checking published figures.

>>> import rrbstats as rrb
>>> runs = rrb.studies.load("malloc-trim")
>>> round(rrb.studies.value(runs, "throughput.mean", variant="baseline"), 1)
177.4
"""

from .beside import side_by_side
from .description import ClaimTable, Study, about, claims
from .figures import Grid, table, value
from .loading import load, load_recorded, load_replicated
from .places import names, recorded_path

__all__ = [
    "ClaimTable",
    "Grid",
    "Study",
    "about",
    "claims",
    "load",
    "load_recorded",
    "load_replicated",
    "names",
    "recorded_path",
    "side_by_side",
    "table",
    "value",
]
