"""OptCarrot's output, and the table of its `tools/statistic-test.rb`. Each process is a run."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rrbstats.model import Design, InputError, Measure, Printed, Run, Scalar

from ..pasted import clean_lines
from ..source import Source
from .common import failed_run, last_line_is_open, series

_NUMBER = r"\d{1,30}(?:\.\d{1,30})?(?:e[-+]?\d\d?)?"
_FIELD = re.compile(r"(fps|p95 fps|checksum):\s*(\S*)")
_HISTORY_HEADER = "frame,fps-history"
_FRAME = re.compile(rf"(\d{{1,9}}),({_NUMBER})")
_TABLE_HEADER = re.compile(r"current\s+original \(in fps\)")
_TABLE_ROW = re.compile(rf"({_NUMBER})\s+({_NUMBER})")
_TELLING_LINE = re.compile(rf"fps:\s*\d+\.\d+|{_HISTORY_HEADER}|{_TABLE_HEADER.pattern}")


def recognises(source: Source) -> bool:
    if not any(map(source.mentions, ("fps:", _HISTORY_HEADER, "original (in fps)"))):
        return False
    return any(_TELLING_LINE.fullmatch(text.strip()) for _, text in clean_lines(source))


def read(source: Source) -> list[Run]:
    lines = [(n, text.strip()) for n, text in clean_lines(source) if _may_matter(text.strip())]
    # A figure that lost its last digits is still a number, so only its length gives it away.
    open_line = sum(1 for _ in source.lines()) if last_line_is_open(source) else None
    if any(_TABLE_HEADER.fullmatch(line) for _, line in lines):
        design = Design("version", ("original", "current"), experiment=source.name)
        return list(_table_runs(lines, open_line, design))
    runs = _printed_runs(lines, open_line)
    return runs if len(runs) > 1 else [replace(run, place="", sequence=None) for run in runs]


def _may_matter(line: str) -> bool:
    """Keep little of a long log."""
    return line[:1].isdigit() or line.startswith(("fps", "p95", "checksum", "frame", "current"))


def _cut_short(number: int) -> InputError:
    return InputError(
        f"line {number}: the file ends inside a figure; if that figure is whole, add a line end"
    )


def _table_runs(
    lines: list[tuple[int, str]], open_line: int | None, design: Design
) -> Iterator[Run]:
    rounds = 0
    previous = None
    for number, line in lines:
        if _TABLE_HEADER.fullmatch(line):
            previous = number
        elif previous is None or not line[0].isdigit():
            continue
        elif row := _TABLE_ROW.fullmatch(line):
            if number == open_line and not re.search(r"\.\d{3}$", line):
                raise _cut_short(number)
            rounds, previous = rounds + 1, number
            for side, cell in zip(("current", "original"), row.groups(), strict=True):
                run = _run(
                    {"fps": Scalar(float(cell), unit="fps")}, f"line {number} {side}", rounds
                )
                yield replace(run, labels={"version": side}, round=rounds, design=design)
        elif number == previous + 1 or not re.search("[A-Za-z]{2}", line):
            raise InputError(f"line {number}: expected two frame rates, found {line[:80]!r}")


def _run(measures: dict[str, Measure], place: str, sequence: int) -> Run:
    # The table has 0.000 for a process that printed no frame rate.
    if not measures["fps"].statistic(None):
        return failed_run(place=place, sequence=sequence, default_metrics=("fps",))
    return Run(measures, attempts=1, place=place, sequence=sequence, default_metrics=("fps",))


def _printed_runs(lines: list[tuple[int, str]], open_line: int | None) -> list[Run]:
    """A process prints its history and `p95 fps` if asked to, then `fps`, then its checksum."""
    runs: list[Run] = []
    frames: list[float] | None = None
    earlier: dict[str, Measure] = {}
    for number, line in lines:
        if line == _HISTORY_HEADER:
            frames = []
        elif frames is not None and line[0].isdigit():
            frames.append(_frame_rate(line, number, len(frames)))
        elif field := _FIELD.fullmatch(line):
            key, figure = field.groups()
            _check_figure(key, figure, number, is_open=number == open_line)
            if key == "p95 fps":
                # The rate that 95% of the frames reach.
                earlier["fps_history"] = Printed({"p5": float(figure)}, unit="fps")
            elif key == "fps":
                # Frame 0 has no rate, and is written as 0.
                if frames and frames[1:]:
                    earlier["fps_history"] = series(frames[1:], "fps", f"line {number}")
                measures = {"fps": Scalar(float(figure), unit="fps"), **earlier}
                runs.append(_run(measures, f"line {number}", len(runs) + 1))
                frames, earlier = None, {}
            elif runs and not runs[-1].labels:
                runs[-1] = replace(runs[-1], labels={"checksum": figure})
    if frames is not None or earlier:
        raise InputError("ends before its `fps:` line; measure again, with --benchmark")
    return runs


def _frame_rate(line: str, number: int, expected: int) -> float:
    frame = _FRAME.fullmatch(line)
    if not frame or int(frame[1]) != expected:
        raise InputError(f"line {number}: expected frame {expected}, found {line[:80]!r}")
    return float(frame[2])


def _check_figure(key: str, figure: str, number: int, *, is_open: bool) -> None:
    if key != "checksum" and is_open and len(figure) < 8:
        raise _cut_short(number)
    if not re.fullmatch(r"\w+" if key == "checksum" else _NUMBER, figure):
        raise InputError(f"line {number}: {key} is {figure[:80]!r}, which is not a number")
