"""A run's progress on standard error: one live line on a terminal, a line a round in a log."""

import sys
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.text import Text

from rrbstats.analysis import Comparison
from rrbstats.model.text import counted, percent, printable

from .rounds import Progress
from .stopping import is_open
from .vetting import PLAIN_FORMATS

_ENDINGS = {
    "decided": "every row is decided",
    "undecidable": "more rounds would not decide the rest",
    "rounds": "as planned",
    "max-rounds": "the most allowed (--resume with a higher --max-rounds adds more)",
    "budget": "the budget is spent (--resume adds more)",
}


class Display:
    """A `progress` callback for `run`. It draws only when called, so never during a run."""

    def __init__(self) -> None:
        console = Console(stderr=True)
        live = sys.stderr.isatty() and console.is_interactive
        self._live = Live(console=console, auto_refresh=False, transient=True) if live else None
        self._introduced = False

    def __enter__(self) -> Self:
        if self._live:
            self._live.start()
            # A runner that is killed could not bring the cursor back.
            self._live.console.show_cursor()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    def __call__(self, progress: Progress) -> None:
        if progress.comparison and not self._introduced:
            self._introduced = True
            self._introduce(progress.comparison)
        if progress.failure:
            self._print(*progress.failure)
        elif progress.ended:
            self._print(
                f"Stopped after {counted(progress.round, 'round')}: {_ENDINGS[progress.ended]}."
            )
        elif self._live:
            line = Text(printable(status_line(progress)), no_wrap=True, overflow="ellipsis")
            self._live.update(line, refresh=True)
        elif progress.side is None:
            self._print(status_line(progress))

    def _introduce(self, comparison: Comparison) -> None:
        """A command may print numbers that are its work, and no measurement of it."""
        if any(run.format in PLAIN_FORMATS for runs in comparison.sides.values() for run in runs):
            self._print(
                "Comparing the numbers that the commands print. "
                "To time the commands instead, pass --input-format none."
            )

    def _print(self, *lines: str) -> None:
        for line in map(printable, lines):
            if self._live:
                self._live.console.print(Text(line), soft_wrap=True)
            else:
                print(line, file=sys.stderr, flush=True)


def status_line(progress: Progress) -> str:
    """Give the round, and the interval of the first row that is still open."""
    parts = [f"round {progress.round}/{progress.most_rounds}"]
    if progress.comparison:
        rows = progress.comparison.rows
        open_rows = [row for row in rows if is_open(row, progress.comparison)]
        row = (open_rows or rows)[0]
        ends = "..".join(map(percent, row.interval)) if row.interval else "no interval yet"
        parts += [f"{len(rows) - len(open_rows)}/{len(rows)} decided", f"{row.name} {ends}"]
    return "  ".join(parts + [f"running {progress.side}"] * bool(progress.side))
