"""An assertion for test suites. It works with pytest and unittest, and needs neither."""

import os
from typing import Unpack

from numpy.typing import ArrayLike

from .analysis import Comparison, compare
from .analysis.options import CompareKeywords
from .model import Results, from_values
from .readers import load

__all__ = ["assert_no_regression"]


def assert_no_regression(
    *sides: Results | str | os.PathLike[str] | ArrayLike,
    baseline: object = None,
    **options: Unpack[CompareKeywords],
) -> Comparison:
    """Fail, showing the whole comparison, if a candidate is worse than the baseline.

    It also fails if a candidate lost more runs to errors, or if some row has no interval, since
    an assertion on so little data could never fail.

    Parameters
    ----------
    *sides
        The baseline and then each candidate, or one folder or file that holds them all. Each is
        a set of runs, a path, or a list with one number for each run (lower is better, unless
        `better={"value": "higher"}`).
    baseline, **options
        As for `compare`. `fail_on` is `"worse"` by default.

    Raises
    ------
    AssertionError
        If the gate fails.

    Examples
    --------
    >>> old, new = [10.1, 10.3, 9.9, 10.2], [9.1, 9.0, 9.3, 9.2]
    >>> assert_no_regression(old, new, threshold=0.05).row().verdict
    'better'
    """
    __tracebackhide__ = True  # pytest then points at the caller's line.
    options["fail_on"] = options.get("fail_on") or "worse"
    comparison = compare(*map(_runs_of, sides), baseline=baseline, **options)
    gate = comparison.gate
    if gate and not gate.passed:
        raise AssertionError(f"{gate.message}\n\n{comparison!r}")
    if gate and gate.largest_regression is None:
        raise AssertionError(f"These runs could not show a regression.\n\n{comparison!r}")
    return comparison


def _runs_of(side: Results | str | os.PathLike[str] | ArrayLike) -> Results:
    if isinstance(side, Results):
        return side
    return load(side) if isinstance(side, str | os.PathLike) else from_values(side)
