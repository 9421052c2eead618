"""What a check saw, and how repeats are merged into few warnings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rrbstats.model import WARNING_CODES, Caveat, Run
from rrbstats.model.labels import spoken
from rrbstats.model.text import counted, listing

_MOST_DETAILS = 3


@dataclass(frozen=True)
class Finding:
    """One observation. Those that share a code and advice become one warning."""

    code: str
    detail: str
    advice: str
    runs: tuple[Run, ...] = ()
    row: str | None = None


def merge(findings: Iterable[Finding], others: Iterable[Caveat] = ()) -> tuple[Caveat, ...]:
    """Give one warning for each kind of finding, with the others, most serious first."""
    kinds: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        kinds.setdefault((finding.code, finding.advice), []).append(finding)
    warnings = list(dict.fromkeys(others))
    for (code, advice), group in kinds.items():
        details = list(dict.fromkeys(finding.detail for finding in group))
        if len(details) > _MOST_DETAILS:
            details[_MOST_DETAILS - 1 :] = [f"and {len(details) - _MOST_DETAILS + 1} more like it"]
        rows = tuple(dict.fromkeys(finding.row for finding in group if finding.row))
        runs = tuple(dict.fromkeys(run.name for finding in group for run in finding.runs))
        warnings.append(Caveat(code, f"{'; '.join(details)}. {advice}", rows, runs))
    order = {code: place for place, code in enumerate(WARNING_CODES)}
    return tuple(sorted(warnings, key=lambda warning: order.get(warning.code, len(order))))


def from_readers(runs: Iterable[Run]) -> list[Finding]:
    """Name the runs that each of the readers' warnings is about."""
    holders: dict[Caveat, list[Run]] = {}
    for run in dict.fromkeys(runs):
        for warning in run.warnings:
            holders.setdefault(warning, []).append(run)
    return [
        Finding(warning.code, f"In {described(some)}", warning.message, tuple(some))
        for warning, some in holders.items()
    ]


def short_name(run: Run) -> str:
    """Name a run briefly, for a message that already says its side."""
    if run.round is not None:
        return f"round {run.round}"
    return f"{run.source.replace(chr(92), '/').rpartition('/')[2]} {run.place}".strip()


def described(runs: Iterable[Run]) -> str:
    """`2 runs (a.txt, b.txt)`."""
    names = [short_name(run) for run in runs]
    return f"{counted(len(names), 'run')} ({listing(dict.fromkeys(names), most=2)})"


def subject_name(side: str, labels: Mapping[str, str], stratum: str = "") -> str:
    """Name one side of a row, or its part in one stratum."""
    return " ".join(filter(None, [side or "(none)", *spoken(labels), stratum and f"at {stratum}"]))
