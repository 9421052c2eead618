"""Splitting runs into the groups that a chart draws, and warning about what is pooled."""

import inspect
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rrbstats.analysis.checks import check_groups
from rrbstats.analysis.checks.duplicates import without_repeats
from rrbstats.analysis.checks.findings import Finding, described
from rrbstats.analysis.checks.losses import describe_failures
from rrbstats.analysis.checks.settings import check_tools, mixed_labels
from rrbstats.analysis.evidence import PLAIN_FORMATS, is_failed
from rrbstats.analysis.options import Names, Options
from rrbstats.analysis.sides import design_of
from rrbstats.analysis.subjects import Subject
from rrbstats.model import Caveat, Results, RrbstatsWarning, Run, UsageError
from rrbstats.model.labels import version_key
from rrbstats.model.text import counted, listing

from .grid import SPOILT, Cell, Grid, Key, metric_names
from .options import ChartKeywords, check_keywords
from .roles import METRIC, Roles, assign_roles, placing

BY_VALUE = "value"


@dataclass(frozen=True)
class _Part:
    """The runs that share every label in use: those to draw, and those set aside for errors."""

    labels: Mapping[str, str]
    kept: Results
    failed: tuple[Run, ...]

    @property
    def spoilt(self) -> bool:
        return bool(self.failed) and not any(run not in self.failed for run in self.kept)


def grouped(
    runs: Results,
    subjects: Sequence[Subject],
    keywords: ChartKeywords,
    *,
    sortable: bool = False,
    **axes: Names | None,
) -> Grid:
    """Group the runs that have the subjects, with `axes` naming the labels along each axis."""
    check_keywords(keywords, ChartKeywords.__annotations__)
    options = Options.of({key: keywords.get(key) for key in ("alpha", "error_tolerance")})
    measures = {subject.metric.measure for subject in subjects}
    # A run with no measures failed, and belongs to its group all the same.
    measured = runs.having(r for r in runs if not r.measures or measures & r.measures.keys())
    given = {**axes, "hue": keywords.get("hue"), "col": keywords.get("col")}
    roles = assign_roles(runs, measured, subjects, given, keywords.get("by"))
    labels = list(dict.fromkeys(x for names in roles.values() for x in names if x != METRIC))
    split = measured.split(labels)
    names: dict[Key, str] = {}
    # Commas in values can give two groups one name.
    for key in split:
        names[key] = _name(key) + "'" * sum(n.rstrip("'") == _name(key) for n in names.values())
    unique, findings = without_repeats({names[key]: group for key, group in split.items()})
    parts = {
        names[key]: _part(dict(zip(labels, key, strict=True)), unique[names[key]], options)
        for key in split
    }
    findings += _losses(parts)
    raw = runs.having(run for run in runs if not run.aggregate)
    if lacking := [_name(key) for key in raw.split(labels) if key not in split]:
        detail = f"{listing(lacking)}: no {listing(sorted(measures))}"
        findings.append(Finding("unmatched", detail, "Such groups are not drawn."))
    drawn = set(measured)
    others = tuple(run for run in raw if run not in drawn and run.format not in PLAIN_FORMATS)
    if others and not lacking:
        detail = f"No {listing(sorted(measures))} in {described(others)}"
        findings.append(Finding("unmatched", detail, "Those are not drawn.", others))
    findings += check_tools([part.kept for part in parts.values()])
    # Failures are already among the findings.
    kept = {
        name: part.kept.having(r for r in part.kept if r.measures) for name, part in parts.items()
    }
    pass_on(check_groups(kept, error_tolerance=1, earlier=findings))
    cells = [
        Cell(
            {role: tuple({METRIC: name, **part.labels}[x] for x in roles[role]) for role in roles},
            subject,
            kept[title],
            part.failed,
            part.spoilt,
        )
        for title, part in parts.items()
        for subject, name in zip(subjects, metric_names(subjects), strict=True)
    ]
    levels = _levels(runs, roles, cells, metric_names(subjects), keywords.get("order"))
    by_value = keywords.get("order") == BY_VALUE
    if by_value and not sortable:
        raise UsageError("only bar, strip and box can be ordered by value; list the names instead")
    return Grid(roles, levels, tuple(cells), options.alpha, _notes(parts.values()), by_value)


def pass_on(caveats: Iterable[Caveat]) -> None:
    """Raise caveats as Python warnings, at the line that asked for the chart."""
    folder, frame, depth = Path(__file__).parent, inspect.currentframe(), 1
    while frame and Path(frame.f_code.co_filename).parent == folder:
        frame, depth = frame.f_back, depth + 1
    for caveat in caveats:
        warnings.warn(RrbstatsWarning(caveat), stacklevel=depth)


def _name(key: Key) -> str:
    return ",".join(key) or "all"


def _part(labels: Mapping[str, str], runs: Results, options: Options) -> _Part:
    """Set failed runs aside as `compare` does: unless that would leave none."""
    raw = [run for run in runs if not run.aggregate]
    failed = tuple(run for run in raw if is_failed(run, options.error_tolerance))
    if len(failed) == len(raw):
        return _Part(labels, runs.having(raw) if failed else runs, failed)
    return _Part(labels, runs.having(run for run in runs if run not in failed), failed)


def _losses(parts: Mapping[str, _Part]) -> list[Finding]:
    return [
        Finding(
            "errors",
            describe_failures(name, part.failed, len({*part.kept, *part.failed})),
            f"No sound run is left, so the chart marks these with {SPOILT}: failures can look fast."
            if part.spoilt
            else "They are set aside, as failures can look fast; --error-tolerance keeps them.",
            part.failed,
        )
        for name, part in parts.items()
        if part.failed
    ]


def _notes(parts: Iterable[_Part]) -> tuple[str, ...]:
    """Put the gravest warnings in the caption, since a picture travels without its terminal."""
    mixed: dict[str, object] = {}
    aside, spoilt = 0, False
    for part in parts:
        mixed |= mixed_labels([run for run in part.kept if run.measures and not run.aggregate])
        aside += 0 if part.spoilt else len(part.failed)
        spoilt |= part.spoilt
    notes = {
        f"Pools runs that differ in {listing(mixed)}.": mixed,
        f"{counted(aside, 'run')} with errors set aside.": aside,
        f"{SPOILT}\u00a0Every run had errors, and failures can look fast.": spoilt,
    }
    return tuple(note for note, applies in notes.items() if applies)


def _levels(
    runs: Results,
    roles: Roles,
    cells: Sequence[Cell],
    metrics: Sequence[str],
    order: str | Iterable[object] | None,
) -> dict[str, list[Key]]:
    """Put each role's groups in order: as asked, else as the files say, else by version."""
    first = list(design.sides) if (design := design_of(runs)) else []
    first += dict.fromkeys(run.labels["side"] for run in runs if "side" in run.labels)
    if order is not None and order != BY_VALUE:
        keys = [key for labels in roles.values() for key in runs.split(labels) if key]
        first = placing(order, [*(x for key in keys for x in key), *map(_name, keys)]) + first
    first += metrics if len(metrics) > 1 else []

    def place(name: str) -> int:
        return first.index(name) if name in first else len(first)

    def rank(key: Key) -> tuple[int, list[object]]:
        return place(_name(key)), [(place(value), version_key(value)) for value in key]

    found = {role: {cell.keys[role] for cell in cells} for role in roles}
    for role in (role for role in roles if roles[role] == ("side",) and role != "col"):
        # A side with nothing to draw keeps its place, so that the rest keep their colours.
        found[role] |= {(name,) for name in runs.label_values("side")}
    return {role: sorted(keys, key=rank) for role, keys in found.items()}
