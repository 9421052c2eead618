"""Time order: within a side, and between two sides."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from rrbstats.model import Run

# "separate": one side ran wholly before the other. "blocks": they took turns, but seldom.
Interleaving = Literal["interleaved", "blocks", "separate", "unknown"]

_LONGEST_MEAN_TURN = 4


def in_time_order(runs: Sequence[Run]) -> list[Run] | None:
    """Sort runs by when they ran, or give None if their files do not say."""
    stamps = {run.timestamp for run in runs}
    if None not in stamps and len(stamps) > 1:
        return sorted(runs, key=lambda run: (run.timestamp, run.round or 0, run.sequence or 0))
    if all(run.round is not None for run in runs):
        return sorted(runs, key=lambda run: (run.round, run.sequence or 0))
    if any(run.sequence is None for run in runs):
        return None
    if len({run.sequence for run in runs}) == len(runs):
        return sorted(runs, key=lambda run: run.sequence or 0)
    # Several files that each list their runs in order: neighbours within a file still count.
    numbered_once = len({(run.source, run.sequence) for run in runs}) == len(runs)
    if numbered_once and min(Counter(run.source for run in runs).values()) >= 3:
        return sorted(runs, key=lambda run: (run.source, run.sequence))
    return None


def _turns(baseline: Sequence[Run], candidate: Sequence[Run]) -> list[tuple[Run, bool]] | None:
    """Merge two sides by timestamp, marking the candidate's runs."""
    merged = [(run, False) for run in baseline] + [(run, True) for run in candidate]
    stamps = {run.timestamp for run, _ in merged}
    if None in stamps or len(stamps) < 2:
        return None
    return sorted(merged, key=lambda turn: turn[0].timestamp or 0)


def interleaving(baseline: Sequence[Run], candidate: Sequence[Run]) -> Interleaving:
    """Say how two sides shared the machine's time."""
    turns = _turns(baseline, candidate)
    if turns is None:
        rounds = [{run.round for run in side} for side in (baseline, candidate)]
        if None in rounds[0] | rounds[1]:
            return "unknown"
        if rounds[0] & rounds[1]:
            return "interleaved"
        early, late = sorted(sorted(each or 0 for each in side) for side in rounds)
        return "separate" if early[-1] < late[0] else "blocks"
    switches = sum(before != after for (_, before), (_, after) in pairwise(turns))
    if switches == 1:
        return "separate"
    return "blocks" if len(turns) / (switches + 1) >= _LONGEST_MEAN_TURN else "interleaved"


def neighbours(baseline: Sequence[Run], candidate: Sequence[Run]) -> list[tuple[Run, Run]]:
    """Pair each run with the other side's run that came next to it in time."""
    pairs = []
    waiting: tuple[Run, bool] | None = None
    for run, is_candidate in _turns(baseline, candidate) or []:
        if waiting and waiting[1] != is_candidate:
            pairs.append((waiting[0], run) if is_candidate else (run, waiting[0]))
            waiting = None
        else:
            waiting = (run, is_candidate)
    return pairs
