"""The loop: every side once a round, in a fresh order, until there is a reason to stop."""

import hashlib
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from rrbstats.analysis import Comparison, compare
from rrbstats.analysis.options import Names
from rrbstats.model import Results, Run, UsageError
from rrbstats.readers.runs.entries import runs_of, with_design
from rrbstats.readers.runs.manifest import Ending, Entry, Manifest

from . import store
from .commands import Commands
from .stopping import reason_to_stop
from .trial import RunFailedError, Trial
from .vetting import check_like_earlier, format_of, last_lines

DEFAULT_MAX_ROUNDS = 100

_MOST_FAILURES_IN_A_ROW = 3


@dataclass(frozen=True, kw_only=True)
class Progress:
    """Where a run stands. One is sent before each side's turn, after each round, and at the end.

    Attributes
    ----------
    round, most_rounds
        The round in hand, from 1, and the last that there can be.
    side
        The side that is about to run or has just failed; None after a round.
    comparison
        The result of the whole rounds so far, if there is one.
    failure
        If the side failed: why, and then the end of its output, line by line.
    ended
        At the end, why: the manifest's `ended`.
    """

    round: int
    most_rounds: int
    side: str | None = None
    comparison: Comparison | None = None
    failure: tuple[str, ...] = ()
    ended: str | None = None


def order_of(sides: Iterable[str], seed: int, round: int) -> list[str]:
    """Shuffle by a hash, which no version of Python changes and which needs no state to resume."""
    return sorted(
        sides, key=lambda side: hashlib.sha256(f"{seed}/{round}/{side}".encode()).digest()
    )


class Rounds:
    """Fills a folder with the runs that its manifest still lacks."""

    def __init__(
        self,
        folder: Path,
        manifest: Manifest,
        commands: Mapping[str, Commands],
        *,
        timeout: float | None,
        fail_on: Names | None,
        progress: Callable[[Progress], None] | None,
    ) -> None:
        self._folder = folder
        self._manifest = manifest
        self._commands = commands
        self._timeout = timeout
        self._fail_on = fail_on
        self._progress = progress or (lambda _: None)
        self._most = manifest.rounds or manifest.max_rounds or DEFAULT_MAX_ROUNDS
        self._runs = [run for entry in manifest.runs for run in runs_of(folder, manifest, entry)]
        self._comparison: Comparison | None = None

    def compare(self) -> Comparison:
        """Compare the runs so far, as reading the folder would."""
        runs = Results(tuple(with_design(self._runs, self._manifest)))
        labelled = runs.with_labels(folder=self._folder.absolute().name)
        return compare(labelled, fail_on=self._fail_on)

    def measure(self, budget: float | None) -> None:
        manifest, began, played = self._manifest, time.monotonic(), 0
        if len(manifest.runs) % len(manifest.sides):
            self._play(manifest.whole_rounds + 1)
            played += 1
        while not (ending := self._review()):
            spent = time.monotonic() - began
            # A round is never cut short, so one that is unlikely to fit is not begun.
            if budget and played and spent + spent / played > budget:
                ending = "budget"
                break
            self._play(manifest.whole_rounds + 1)
            played += 1
        self._end(ending)
        self._tell(manifest.whole_rounds, ended=ending)

    def _play(self, round: int) -> None:
        manifest = self._manifest
        done = {entry.side for entry in manifest.runs if entry.round == round}
        for side in order_of(set(manifest.sides) - done, manifest.seed, round):
            self._tell(round, side)
            entry, runs, report = self._take_turn(side, round)
            manifest.runs.append(entry)
            self._runs += runs
            store.save(self._folder, manifest)
            if entry.failure:
                self._tell(round, side, failure=report)
                self._give_up_if_broken(entry, runs[0])

    def _take_turn(self, side: str, round: int) -> tuple[Entry, list[Run], tuple[str, ...]]:
        trial = Trial(self._folder, side, round, self._commands[side], self._timeout)
        try:
            entry = trial.carry_out()
            found = format_of(trial.file("stdout.txt"), self._manifest, side)
            entry = msgspec.structs.replace(entry, format=found)
            runs = runs_of(self._folder, self._manifest, entry)
            check_like_earlier(runs, self._runs)
        except RunFailedError as failure:
            entry = msgspec.structs.replace(trial.entry, failure=str(failure))
            report = [f"{side} failed in round {round}: {failure}. {failure.detail}".strip()]
            for path in map(trial.file, failure.parts):
                if lines := last_lines(path):
                    report += [f"  {path} ends:", *(f"  | {line}" for line in lines)]
            return entry, runs_of(self._folder, self._manifest, entry), tuple(report)
        return entry, runs, ()

    def _give_up_if_broken(self, entry: Entry, run: Run) -> None:
        own = [each for each in self._manifest.runs if each.side == entry.side]
        if all(each.failure for each in own[-_MOST_FAILURES_IN_A_ROW:]):
            self._end("failures")
            when = f"{_MOST_FAILURES_IN_A_ROW} times in a row"
            if len(own) < _MOST_FAILURES_IN_A_ROW:
                when = "before it had ever succeeded"
            raise UsageError(
                f"{entry.side} failed {when}: {entry.failure}; see its output in "
                f"{Path(run.source).parent}, mend it, and measure into a new folder"
            )

    def _review(self) -> Ending | None:
        """Compare the whole rounds so far, and say why to stop, if there is a reason."""
        manifest, rounds = self._manifest, self._manifest.whole_rounds
        sound = {entry.side for entry in manifest.runs if not entry.failure}
        if len(sound) == len(manifest.sides):
            self._comparison = self.compare()
            if not manifest.metrics:
                manifest.metrics = _shared_metrics(self._comparison)
                store.save(self._folder, manifest)
                self._comparison = self.compare()
            self._tell(rounds)
            if manifest.rounds is None and (reason := reason_to_stop(self._comparison, rounds)):
                return reason
        if rounds < self._most:
            return None
        return "rounds" if manifest.rounds else "max-rounds"

    def _end(self, ending: Ending) -> None:
        self._manifest.ended = ending
        store.save(self._folder, self._manifest)

    def _tell(
        self,
        round: int,
        side: str | None = None,
        *,
        failure: tuple[str, ...] = (),
        ended: Ending | None = None,
    ) -> None:
        self._progress(
            Progress(
                round=round,
                most_rounds=self._most,
                side=side,
                comparison=self._comparison,
                failure=failure,
                ended=ended,
            )
        )


def _shared_metrics(comparison: Comparison) -> tuple[str, ...]:
    """Name the metrics to hold to from now on, whatever a later version's defaults are."""
    metrics = dict.fromkeys(row.metric for row in comparison.rows)
    return comparison.options.metric or tuple(
        metric
        for metric in metrics
        if all(
            any(run.value(metric) is not None for run in runs) for runs in comparison.sides.values()
        )
    )
