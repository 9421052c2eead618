"""`confounded` and `mixed`: labels that differ where they should not."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rrbstats.model import Results, Run
from rrbstats.model.labels import in_version_order, role_of
from rrbstats.model.text import listing

from ..evidence import PLAIN_FORMATS, Stratum
from ..pairing import BY_TIMESTAMP
from ..sides import Sides
from ..verdicts import Case
from .findings import Finding

# Of several labels that say the same thing, these are the ones to name.
_PLAIN_NAMES = ("ruby", "jit", "allocator", "instance")
# Labels that merely number the runs, if no two runs share a value.
_SERIAL = re.compile(
    r"(.*[ _.-])?(folder|id|index|seed|trial|rep|repeat|repetition|iteration|attempt|batch|no|#)",
    re.IGNORECASE,
)
# A port inside a URL or a command varies by accident.
_PORT = re.compile(r"(?:(?<=localhost)|(?<=\d\.\d)|(?<=\])):\d{4,5}\b|(?:-p|--port)[ =]\d{4,5}\b")
_SAME_TOOL = {"rsb": "wrk"}
# The share of a side's runs that would have to move for both sides to have the same mix.
_UNEVEN = 0.2


def mixed_labels(runs: Sequence[Run]) -> dict[str, list[str]]:
    """Give the settings that vary among runs, naming only one of those that vary together."""
    if all(run.labels == runs[0].labels for run in runs):
        return {}
    found: dict[tuple[int, ...], tuple[str, list[str]]] = {}
    for label in _by_preference(Results(tuple(runs)).labels()):
        values = [_PORT.sub(":PORT", run.label(label)) for run in runs]
        numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
        serial = len(numbers) == len(runs) and _SERIAL.fullmatch(label)
        if len(numbers) > 1 and not serial and (label == "folder" or role_of(label) != "accident"):
            pattern = tuple(numbers[value] for value in values)
            found.setdefault(pattern, (label, in_version_order(values)))
    # A folder that only restates the other settings adds nothing.
    varying = dict(found.values())
    return {label: values for label, values in varying.items() if label != "folder"} or varying


def describe_mix(label: str, values: Iterable[str]) -> str:
    return f"{label} ({listing((_brief(value) for value in values), most=3)})"


def treatment(sides: Sides) -> dict[str, dict[str, str]]:
    """Give the labels that are steady inside each side and differ between them."""
    groups = {
        name: runs.having(r for r in runs if r.measures) for name, runs in sides.groups.items()
    }
    found = {}
    for label in _by_preference(_comparable_labels(list(groups.values()))):
        values = {name: {run.label(label) for run in runs} for name, runs in groups.items() if runs}
        steady = all(len(each) == 1 for each in values.values())
        telling = role_of(label) != "accident" and label not in (*sides.by, "side")
        # A label that only repeats the sides' names tells nothing new.
        telling &= any(each != {name} for name, each in values.items())
        if steady and telling and len(set().union(*values.values())) > 1:
            found[label] = {name: each.pop() for name, each in values.items()}
    return found


def check_settings(case: Case, sides: Sides) -> Iterator[Finding]:
    """Look for machines and loads that differ, and settings that vary inside a side."""
    for stratum in case.evidence.strata:
        runs = [sample.runs for sample in stratum.samples]
        mixes = [mixed_labels(each) for each in runs]
        # Pairs that the user chose are meant to differ. Rounds that differ are unlike experiments.
        chosen = case.options.pair_by not in (None, "round", BY_TIMESTAMP)
        blocked = {x for mix in mixes for x in mix if chosen and _is_blocked(stratum, x)}
        for label in _confounders(runs, {*mixes[0], *mixes[1]}, sides.by):
            shares = (
                f"{name} has {_shares(each, label)}"
                for name, each in zip(case.evidence.sides, runs, strict=True)
            )
            overlap = set.intersection(*({run.label(label) for run in each} for each in runs))
            advice = (
                f"Compare like with like: --within '{label}'.".replace("'", "'" * (" " in label))
                if overlap
                else "The change may be due to that. Measure both sides alike."
            )
            blocked.add(label)
            yield Finding("confounded", f"{label} differs: {' and '.join(shares)}", advice)
        yield from check_tools(runs)
        for label, values in (mixes[1] | mixes[0]).items():
            if label not in blocked:
                yield Finding(
                    "mixed",
                    f"{describe_mix(label, values)} varies inside a side",
                    "Unlike runs are pooled. Choose one value with --where, compare like with "
                    "like with --within, or give each its rows with --each.",
                )


def check_tools(groups: Sequence[Sequence[Run]]) -> Iterator[Finding]:
    """Warn where groups that are set side by side were measured by different tools."""
    tools = [{_SAME_TOOL.get(r.format, r.format).partition("-")[0] for r in g} for g in groups if g]
    seen = set().union(*tools)
    if tools and not set.intersection(*tools) and seen.isdisjoint(PLAIN_FORMATS):
        detail = f"The sides come from different tools ({listing(sorted(seen))})"
        yield Finding("confounded", detail, "Tools load and time differently; use one for both.")


def _by_preference(labels: Iterable[str]) -> list[str]:
    return sorted(
        labels, key=lambda label: (label not in _PLAIN_NAMES, label == "folder", len(label))
    )


def _comparable_labels(sides: Sequence[Sequence[Run]]) -> list[str]:
    """A label that one side's format never records is unknown there, not different."""
    names = [Results(tuple(runs)).labels() for runs in sides if runs]
    every = list(dict.fromkeys(label for each in names for label in each))
    if len({run.format for runs in sides for run in runs}) == 1:
        return every
    return [label for label in every if all(label in each for each in names)]


def _confounders(runs: Sequence[Sequence[Run]], mixed: set[str], by: Sequence[str]) -> list[str]:
    everyone = [run for each in runs for run in each]
    found: dict[object, str] = {}
    for label in _by_preference(_comparable_labels(runs)):
        role = role_of(label)
        if role == "accident" or (role == "setting" and label not in mixed):
            continue
        if len({run.label(label) for run in everyone}) == 1:
            continue
        counts = [Counter(run.label(label) for run in each) for each in runs]
        if role != "setting" and any(set(each) == {""} for each in counts):
            continue  # Not recorded on one side, which is no sign of a difference.
        overlap = counts[0].keys() & counts[1].keys()
        common = sum(min(counts[0][v] / len(runs[0]), counts[1][v] / len(runs[1])) for v in overlap)
        chosen = any(
            role == role_of(name) == "machine"
            or all(r.label(name) == r.label(label) for r in everyone)
            for name in by
        )
        if 1 - common > _UNEVEN + 1e-9 and not chosen and (overlap or role != "setting"):
            values = [run.label(label) for run in everyone]
            found.setdefault((role, *map(values.index, values)), label)
    return list(found.values())


def _is_blocked(stratum: Stratum, label: str) -> bool:
    """Say whether partners always share the label, so that pairing cancels it."""
    seen = {
        (int(pair), run.label(label))
        for sample in stratum.samples
        if sample.pairs is not None
        for pair, run in zip(sample.pairs, sample.runs, strict=True)
    }
    return bool(seen) and len(seen) == len({pair for pair, _ in seen})


def _shares(runs: Sequence[Run], label: str) -> str:
    counts = Counter(run.label(label) for run in runs)
    if len(counts) == 1:
        return _brief(next(iter(counts)))
    return listing((f"{_brief(v)} x{counts[v]}" for v in in_version_order(counts)), most=3)


def _brief(value: str) -> str:
    return (value if len(value) <= 40 else f"{value[:37]}...") or "none"
