"""When more rounds would add nothing."""

from rrbstats.analysis import Comparison, ComparisonRow
from rrbstats.readers.runs.manifest import Ending

# A metric that is declared exact gets one chance to show that it is not.
_FEWEST_ROUNDS = 2
# How long a row may go without any spread, or any sound pair, before it is given up.
_PATIENCE_ROUNDS = 10


def reason_to_stop(comparison: Comparison, rounds: int) -> Ending | None:
    """Say why a sequential design ends after this many whole rounds, if it does."""
    open_rows = [row for row in comparison.rows if is_open(row, comparison)]
    if rounds < _FEWEST_ROUNDS:
        return None
    if not open_rows:
        return "decided"
    return "undecidable" if all(_is_stuck(row, rounds) for row in open_rows) else None


def is_open(row: ComparisonRow, comparison: Comparison) -> bool:
    """Say whether a row is inconclusive, or still leaves the gate in doubt."""
    conditions, ends = comparison.options.fail_on, row.regression_range
    # A row is `worse` long before it is `clearly-worse`, so that gate would never fail.
    if row.verdict == "worse" and "clearly-worse" in conditions and "worse" not in conditions:
        return ends is None or ends[0] <= row.threshold
    return row.verdict == "inconclusive"


def _is_stuck(row: ComparisonRow, rounds: int) -> bool:
    if row.reason in ("aggregates", "coarse"):
        return True
    if row.p_adjusted is None:
        return rounds >= _PATIENCE_ROUNDS and row.reason in ("no-spread", "errors")
    if row.reason != "errors" or (ends := row.regression_range) is None:
        return False
    # Lost runs bar `better` and `same`, so `worse` is the only verdict left to wait for.
    return ends[1] <= row.threshold
