"""`run`: from a design to a folder of results and their comparison."""

import os
import secrets
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Unpack

import msgspec

from rrbstats import __version__
from rrbstats.analysis import Comparison
from rrbstats.analysis.options import CompareKeywords, Options
from rrbstats.model import UsageError, unknown_choice
from rrbstats.readers import format_names
from rrbstats.readers.runs.entries import side_labels
from rrbstats.readers.runs.manifest import TIMED, FixedOptions, Manifest

from . import store
from .commands import commands_of, digest_of
from .rounds import Progress, Rounds


def run(
    sides: Mapping[str, str],
    output: str | os.PathLike[str],
    *,
    rounds: int | None = None,
    max_rounds: int | None = None,
    budget: float | None = None,
    start: str | None = None,
    ready: str | None = None,
    warmup: str | None = None,
    measure: str | None = None,
    stop: str | None = None,
    timeout: float | None = None,
    seed: int | None = None,
    resume: bool = False,
    pattern: str | None = None,
    input_format: str | None = None,
    unit: str | Mapping[str, str] | None = None,
    baseline: str | None = None,
    progress: Callable[[Progress], None] | None = None,
    **options: Unpack[CompareKeywords],
) -> Comparison:
    """Run every side once a round, in shuffled order, until the comparison is decided.

    Parameters
    ----------
    sides
        Each side's name and shell command, baseline first. With `measure`, each side's text is
        what `{}` stands for in the hooks.
    output
        A new or empty folder, which `load` reads back.
    rounds
        Run exactly this many rounds, and use the ordinary paired test.
    max_rounds, budget
        Without `rounds`, stop after this many rounds (100 by default) or seconds at the latest.
    start, ready
        The command that starts a server for each run, and its port, `HOST:PORT` or http URL.
    warmup, measure, stop
        The commands that come before, make and follow the measurement.
    timeout
        The seconds that each command, and the wait for `ready`, may take.
    seed
        Fixes the order of the sides in every round. By default it is drawn at random.
    resume
        Carry on with the runs that `output` holds, if it holds any.
    pattern
        Takes labels from the sides' names: `"{processes}x{threads}"`.
    input_format
        The format of the commands' output, or `"none"` to time them whatever they print.
    unit
        The unit of printed values that state none, as for `load`.
    baseline
        The name of another side to take as the baseline.
    progress
        Called with a `Progress` between runs, never during one.
    **options
        As for `compare`. All but `fail_on` are stored, and apply to later comparisons too.

    Raises
    ------
    UsageError
        If a side fails in its first run or three times in a row. Finished runs stay on disk.

    Examples
    --------
    >>> run({"main": "ruby old.rb", "pr": "ruby new.rb"}, "results")  # doctest: +SKIP
    """
    if os.name != "posix":
        raise UsageError("`run` needs Linux, macOS or another POSIX system; on Windows use WSL")
    _check_limits(rounds=rounds, max_rounds=max_rounds, budget=budget, timeout=timeout)
    hooks = {"start": start, "ready": ready, "warmup": warmup, "measure": measure, "stop": stop}
    commands = commands_of(sides, hooks)
    for name in sides:
        side_labels(pattern, name)
    if baseline is not None and baseline not in sides:
        raise unknown_choice("baseline", baseline, sides)
    if input_format is not None and input_format not in (TIMED, *format_names()):
        raise unknown_choice("input format", input_format, [TIMED, *format_names()])
    checked = Options.of(options)
    experiment = secrets.token_hex(16)
    manifest = Manifest(
        written_by=f"rrbstats {__version__}",
        experiment=experiment,
        sides=tuple(sorted(sides, key=lambda name: name != baseline)),
        commands_digest=digest_of(commands, experiment),
        seed=secrets.randbits(32) if seed is None else seed,
        rounds=rounds,
        max_rounds=max_rounds,
        options=_fixed(options, checked),
        pattern=pattern,
        input_format=input_format,
        units={"": unit} if isinstance(unit, str) else dict(unit or {}),
        runs=[],
    )
    for address in filter(None, dict.fromkeys(each.address for each in commands.values())):
        address.require_free()
    folder = Path(output)
    try:
        with store.locked(folder):
            if earlier := store.earlier_manifest(folder, resume=resume):
                manifest = store.resumed(earlier, manifest, commands, seed=seed)
            _check_design(manifest, budget)
            loop = Rounds(
                folder,
                manifest,
                commands,
                timeout=timeout,
                fail_on=checked.fail_on,
                progress=progress,
            )
            store.lay_out(folder, manifest)
            loop.measure(budget)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(
            f"{error.filename or folder}: {error.strerror or error}; check the folder and the "
            "free space, then carry on with --resume"
        ) from error
    return loop.compare()


def _check_limits(**limits: float | None) -> None:
    for name, value in limits.items():
        whole = name.endswith("rounds")
        sound = isinstance(value, int if whole else int | float) and 0 < (value or 0) <= 10**9
        if value is not None and not sound:
            kind = "a whole number" if whole else "a number of seconds"
            raise UsageError(f"--{name.replace('_', '-')} must be {kind} above 0; got {value!r}")


def _fixed(keywords: CompareKeywords, checked: Options) -> FixedOptions:
    """Spell the options that were given as the manifest does."""
    if checked.pair_by not in (None, "round"):
        raise UsageError("`run` pairs the sides by round; drop --pair-by")
    given: dict[str, Any] = {
        key: getattr(checked, key)
        for key, value in keywords.items()
        if value is not None and key not in ("pair_by", "fail_on")
    }
    if checked.metric_thresholds:
        given["threshold"] = {"*": checked.threshold, **checked.metric_thresholds}
    return msgspec.convert(given, FixedOptions)


def _check_design(manifest: Manifest, budget: float | None) -> None:
    if manifest.rounds and (manifest.max_rounds or budget):
        raise UsageError("--rounds fixes the number of rounds; drop --max-rounds and --budget")
    options = manifest.options
    if not manifest.rounds and (options.test == "mann-whitney" or options.level == "sample"):
        raise UsageError(
            "only the t test on runs stays valid when measuring stops on its result; "
            "give --rounds, or drop --test and --level"
        )
