"""A comparison in words: the headline, the method and the footnotes."""

import re
from collections.abc import Mapping, Sequence

from rrbstats.model import Caveat
from rrbstats.model.text import counted, listing

from .layout import CORRECTED, DISPUTED, TIED, marks
from .options import Options
from .ranking import Ranking
from .rows import ComparisonRow
from .verdicts import REASONS

Rows = Sequence[ComparisonRow]

# Warnings that can overturn a verdict, and so belong beside it.
_DOUBTS = {
    "confounded": "But the sides differ in other ways too",
    "sample-level": "But requests or iterations were tested, not runs",
    "implausible": "But some figures cannot be true",
    "strata-disagree": "But the strata disagree",
    "mixed": "But unlike runs are pooled",
}
_BARE = re.compile(r"[\d,]+|on|off|true|false|yes|no", re.IGNORECASE)
_TESTS = {
    "t": "Welch t",
    "sequential-t": "sequential paired t",
    "mann-whitney": "Mann-Whitney",
    "signed-rank": "signed ranks",
    "exact": "exact values",
}


def headline(
    rows: Rows,
    rankings: Sequence[Ranking],
    warnings: Sequence[Caveat],
    sides: Sequence[str],
    by: Sequence[str],
) -> str:
    """Sum up the verdicts, improvements and regressions first."""
    # "6 is worse than 1" and "on is better than off" need their label.
    bare = by and "side" not in by and any(_BARE.fullmatch(name) for name in sides)
    spoken = {name: f"{','.join(by)}={name}" if bare else name or "(none)" for name in sides}
    if rankings:
        sentences = _ranked(rankings, spoken)
    else:
        own = {
            name: [r for r in rows if r.candidate == name and not r.geomean] for name in sides[1:]
        }
        alike: dict[str, list[str]] = {}
        for name, its_rows in own.items():
            alike.setdefault(_predicate(its_rows, spoken[sides[0]]), []).append(spoken[name])
        sentences = [
            f"{_joined(names)} {'is' if len(names) == 1 else 'are'} {predicate}."
            for predicate, names in sorted(
                alike.items(), key=lambda x: x[0].startswith("undecided")
            )
        ]
    codes = {warning.code for warning in warnings}
    doubt = next((code for code in _DOUBTS if code in codes), None)
    if doubt and any(row.verdict != "inconclusive" for row in rows):
        sentences.append(f'{_DOUBTS[doubt]}: see "{doubt}" below.')
    return " ".join(sentences)


def _joined(names: Sequence[str]) -> str:
    return (
        listing(names) if len(names) not in (2, 3, 4) else f"{listing(names[:-1])} and {names[-1]}"
    )


def _predicate(rows: Rows, baseline: str) -> str:
    if not rows:
        return "undecided (nothing to compare)"

    def scope(verdict: str) -> str:
        chosen = [row for row in rows if row.verdict == verdict]
        if len(chosen) == len(rows):
            return ""
        if len({row.metric for row in rows}) < len(rows):
            return f" in {len(chosen)} of {len(rows)} rows"
        return f" on {_joined([row.metric for row in chosen])}"

    verdicts = {row.verdict for row in rows}
    failing = " (runs failed)" if any(row.reason == "errors" for row in rows) else ""
    if {"better", "worse"} <= verdicts:
        return f"worse than {baseline}{scope('worse')}, and better{scope('better')}{failing}"
    for verdict in ("better", "worse"):
        if verdict in verdicts:
            return f"{verdict} than {baseline}{scope(verdict)}{failing}"
    if verdicts == {"same"}:
        return f"the same as {baseline}, to within {_share(max(row.threshold for row in rows))}"
    if "same" in verdicts:
        return f"the same as {baseline}{scope('same')}, and otherwise undecided{failing}"
    return f"undecided against {baseline}{failing}"


def _ranked(rankings: Sequence[Ranking], spoken: Mapping[str, str]) -> list[str]:
    scopes: dict[tuple[str, ...], list[str]] = {}
    for ranking in rankings:
        leaders = tuple(spoken[place.name] for place in ranking.sides if place.tied_with_best)
        scopes.setdefault(leaders, []).append(" ".join([*ranking.labels.values(), ranking.metric]))
    if len(scopes) > 3:
        return [f"No side is best in all {len(rankings)} rankings."]
    sentences = []
    for (first, *tied), where in scopes.items():
        scope = f" on {_joined(where)}" if len(scopes) > 1 else ""
        close = f"{first} leads{scope}, but cannot be told apart from {_joined(tied)}."
        sentences.append(close if tied else f"{first} is best{scope}.")
    return sentences


def _share(fraction: float) -> str:
    return f"{fraction * 100:.6g}%"


def _span(counts: Sequence[int]) -> str:
    return f"{min(counts):,}" if min(counts) == max(counts) else f"{min(counts):,}-{max(counts):,}"


def method(rows: Rows, options: Options, *, ranked: bool) -> str:
    """Say in a line what the verdicts rest on."""
    own = [row for row in rows if not row.geomean and row.estimator != "printed"]
    if not own:
        return "Printed figures only, so no tests"
    counts = [count for row in own for count in (row.baseline_runs, row.candidate_runs)]
    runs = f"{_span(counts)} run{'' if max(counts) == 1 else 's'} a side"
    if all(row.reason == "one-run" for row in own):
        return f"{runs}, so no tests"
    tests = dict.fromkeys(
        ("paired t" if row.paired and row.test == "t" else _TESTS[row.test])
        + (" on logs" if row.estimator == "geometric-mean" and row.test != "exact" else "")
        for row in own
    )
    parts = [runs, " or ".join(tests) + (" of pooled samples" if options.level == "sample" else "")]
    parts += [f"within {', '.join(options.within)}"] if options.within else []
    parts.append(f"{_share(1 - options.alpha)} intervals")
    tested = sum(row.p_value is not None for row in own)
    if tested > 1 and options.correction == "holm":
        parts.append("Holm over all pairs" if ranked else f"Holm over {tested} rows")
    elif tested > 1:
        parts.append("no correction")
    return ", ".join(parts)


def footnotes(rows: Rows, options: Options, *, ranked: bool) -> list[str]:
    """Explain the marks in the table, and each kind of inconclusive row."""
    used = "".join(marks(row, options.alpha, ranked=ranked) for row in rows)
    meanings = {
        TIED: "cannot be told apart from the best.",
        CORRECTED: f"{REASONS['correction']} (p is shown before Holm's correction).",
        DISPUTED: "Mann-Whitney (U p) or the OptCarrot check (carrot p) disagrees with p."
        + (
            " They ignore pairing and drift."
            if any(r.paired or r.widening > 1 for r in rows)
            else ""
        ),
    }
    notes = [f"{mark} {meaning}" for mark, meaning in meanings.items() if mark in used]
    for reason, meaning in REASONS.items():
        names = [row.name for row in rows if row.reason == reason]
        if names and reason not in ("correction", "not-significant", "aggregates"):
            notes.append(f"Inconclusive, as {meaning}: {listing(names, most=3)}.")
    if short := [row for row in rows if row.runs_needed]:
        changes = {options.detect or row.threshold for row in short}
        change = f"a {_share(changes.pop())} change" if len(changes) == 1 else "each threshold"
        needed = [row.runs_needed or 0 for row in short]
        which = (
            "the inconclusive row" if len(short) == 1 else counted(len(short), "inconclusive row")
        )
        count = f"about {_span(needed)}" if min(needed) <= 1000 else "over 1,000"
        hint = "" if options.detect else " (--detect sets the size)"
        notes.append(f"To detect {change} in {which} takes {count} runs a side{hint}.")
    return notes
