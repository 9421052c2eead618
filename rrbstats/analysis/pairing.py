"""Which runs are partners."""

from collections.abc import Hashable, Mapping, Sequence

from rrbstats.model import Run, UsageError

from .ordering import neighbours

BY_TIMESTAMP = "timestamp"

PairKeys = Mapping[Run, Hashable]


def pair_keys(
    baseline: Sequence[Run], candidate: Sequence[Run], pair_by: str | None
) -> PairKeys | None:
    """Give a key that partners share, or None if the sides are not paired."""
    runs = [*baseline, *candidate]
    if pair_by == BY_TIMESTAMP:
        return _by_timestamp(baseline, candidate)
    if pair_by not in (None, "round"):
        keys: PairKeys = {run: run.label(pair_by) for run in runs if run.label(pair_by)}
    elif pair_by or all(run.round is not None for run in runs):
        keys = {
            run: (run.design and run.design.experiment, run.round)
            for run in runs
            if run.round is not None
        }
    else:
        return None
    if shared_keys(keys, baseline, candidate):
        return keys
    if pair_by:
        raise UsageError(f"the sides share no value of {pair_by}, so --pair-by finds no pairs")
    return None


def shared_keys(
    keys: PairKeys, baseline: Sequence[Run], candidate: Sequence[Run]
) -> list[Hashable]:
    """List the keys that both sides have, in the baseline's order."""
    theirs = {keys[run] for run in candidate if run in keys}
    return list(dict.fromkeys(keys[run] for run in baseline if keys.get(run) in theirs))


def _by_timestamp(baseline: Sequence[Run], candidate: Sequence[Run]) -> PairKeys:
    for run in (*baseline, *candidate):
        if run.timestamp is None:
            raise UsageError(
                f"{run.name} has no timestamp to pair by; put epoch seconds in the file's name"
            )
    pairs = neighbours(baseline, candidate)
    if 2 * len(pairs) <= min(len(baseline), len(candidate)):
        raise UsageError(
            "the timestamps do not form rounds, as the sides did not take turns; "
            "drop --pair-by, or measure again with `rrbstats run`"
        )
    return {run: index for index, pair in enumerate(pairs) for run in pair}
