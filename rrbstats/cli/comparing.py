"""From `compare`'s arguments and flags to a comparison, for every command that takes them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import click

from rrbstats.analysis import Comparison, compare, compare_by
from rrbstats.analysis.options import CompareKeywords
from rrbstats.model.text import printable

from .inputs import Inputs

GATE_FAILED = 1


def compare_keywords(flags: Mapping[str, Any]) -> CompareKeywords:
    """Pick out the options that were given, so that the rest keep a stored design's values."""
    given = {
        key: flags[key]
        for key in CompareKeywords.__annotations__
        if flags.get(key) not in (None, (), [])
    }
    return cast(
        CompareKeywords, given | ({"better": dict(given["better"])} if "better" in given else {})
    )


def compared(paths: Sequence[str], flags: Mapping[str, Any]) -> tuple[Comparison, set[Path]]:
    """Load and compare. Also give the files that were read."""
    inputs = Inputs(paths, flags, as_one=bool(flags["by"]))
    baseline, options = flags["baseline"], compare_keywords(flags)
    if flags["by"]:
        return compare_by(inputs.runs, flags["by"], baseline=baseline, **options), inputs.files
    sides = inputs.sets if len(inputs.sets) > 1 else inputs.runs
    return compare(sides, baseline=baseline, **options), inputs.files


def exit_on_gate(comparison: Comparison, *, already_shown: bool) -> None:
    """End with status 1 if the gate failed, saying why unless the terminal has just seen it."""
    if comparison.gate and not already_shown:
        click.echo(printable(comparison.gate.message), err=True)
    if comparison.gate and not comparison.gate.passed:
        click.get_current_context().exit(GATE_FAILED)
