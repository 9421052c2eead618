"""Comparing, summarising and planning, and the checks behind the warnings."""

from .comparing import compare, compare_by
from .comparison import Comparison
from .gate import Gate
from .inspection import Inspection, inspect
from .planning import Plan, plan
from .rows import ComparisonRow
from .summary import Summary, summarize
from .warmup import drop_warmup

__all__ = [
    "Comparison",
    "ComparisonRow",
    "Gate",
    "Inspection",
    "Plan",
    "Summary",
    "compare",
    "compare_by",
    "drop_warmup",
    "inspect",
    "plan",
    "summarize",
]
