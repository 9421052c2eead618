"""The names that users' programs rely on. To add some, run `python -m tests.test_surface`."""

import dataclasses
import inspect
from importlib import import_module
from pathlib import Path

import rrbstats as rrb
from rrbstats.analysis.options import CompareKeywords
from rrbstats.analysis.verdicts import REASONS
from rrbstats.cli import app, comparing, main
from rrbstats.model import WARNING_CODES
from rrbstats.readers import format_names
from tests.places import RECORDED

SNAPSHOT = Path(__file__).with_name("surface.txt")
MODULES = ["", ".charts", ".report", ".runner", ".stats", ".studies", ".testing"]


def python_names():
    for module in (import_module(f"rrbstats{suffix}") for suffix in MODULES):
        for name in module.__all__:
            found, title = getattr(module, name), f"{module.__name__}.{name}"
            yield title
            if inspect.isfunction(found):
                for place, each in enumerate(inspect.signature(found).parameters.values()):
                    by_place = f" at {place}" if each.kind == each.POSITIONAL_OR_KEYWORD else ""
                    yield f"{title}({each.name}){by_place}"
            elif dataclasses.is_dataclass(found):
                members = {*vars(found), *(each.name for each in dataclasses.fields(found))}
                yield from (f"{title}.{each}" for each in members if not each.startswith("_"))
    yield from (f"rrbstats.compare({name})" for name in CompareKeywords.__annotations__)


def flags():
    for name in main.list_commands(None):
        for option in main.get_command(None, name).params:
            yield from (f"rrbstats {name} {flag}" for flag in option.opts if flag.startswith("-"))
            yield from (
                f"rrbstats {name} {option.opts[-1]} {c}"
                for c in getattr(option.type, "choices", ())
            )
    yield f"exit gate={comparing.GATE_FAILED} bad={app.BAD_CALL} bug={app.BUG}"


def keys(value, path):
    if isinstance(value, dict) and not path.endswith(("labels", "differences")):
        for key, each in value.items():
            yield f"{path}.{key}"
            yield from keys(each, f"{path}.{key}")
    elif isinstance(value, list | tuple):
        for each in value:
            yield from keys(each, path)


def output_keys():
    runs = rrb.load(RECORDED / "rsb")
    results = {
        "compare": rrb.compare_by(runs, "folder", baseline="best", fail_on="worse"),
        "summary": rrb.summarize(runs, metric="latency"),
        "inspect": rrb.inspect(runs),
        "plan": rrb.plan(runs, by="folder"),
    }
    for name, result in results.items():
        yield from keys(result.to_dict(), f"json {name}")
        yield from (f"csv {name} {column}" for column in result.to_records()[0])
    lists = {"warning": WARNING_CODES, "reason": REASONS, "format": format_names()}
    yield from (f"{kind} {each}" for kind, names in lists.items() for each in names)


def surface():
    return {*python_names(), *flags(), *output_keys()}


def test_nothing_is_removed_and_nothing_is_added_by_accident():
    promised, present = set(SNAPSHOT.read_text().splitlines()), surface()
    assert promised - present == set(), "users rely on these"
    assert present - promised == set(), "new names become promises: add them to surface.txt"


if __name__ == "__main__":
    kept = SNAPSHOT.read_text().splitlines() if SNAPSHOT.exists() else []
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted({*kept, *surface()})))
