"""The manifest of a run folder, and where the folder keeps each file. See docs/running.md."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from rrbstats.model import InputError

from ..documents import shaped
from ..source import Source

VERSION = 1
MANIFEST_FILE, MANIFEST_KEY = "manifest.json", "rrbstats_manifest"
# Each side's folder has one of these, which leads back to the manifest.
SIDE_FILE, SIDE_KEY = "side.json", "rrbstats_side"
# The `format` of a run that was timed, and whose output is not read.
TIMED = "none"

SIDE_NAME = re.compile(r"\w[\w.+@-]{0,59}")

Amount = Annotated[float, msgspec.Meta(ge=0)]
Count = Annotated[int, msgspec.Meta(ge=1, le=10**9)]
Part = Literal["stdout.txt", "stderr.txt", "start.txt", "warmup.txt", "stop.txt", "memory.json"]
Ending = Literal["decided", "undecidable", "rounds", "max-rounds", "budget", "failures"]


class Entry(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One finished run. `time`, `cpu` and `memory` are those of the measured command."""

    round: Count
    side: str
    timestamp: Amount
    failure: str | None = None
    format: str | None = None
    time: Amount | None = None
    cpu: Amount | None = None
    memory: Amount | None = None
    startup: Amount | None = None
    memory_samples: int = 0


class FixedOptions(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The keywords of `compare` that were given before measuring."""

    metric: tuple[str, ...] | None = None
    better: dict[str, str] | None = None
    within: tuple[str, ...] | None = None
    each: tuple[str, ...] | None = None
    test: str | None = None
    alpha: float | None = None
    threshold: float | dict[str, float] | None = None
    detect: float | None = None
    correction: str | None = None
    level: str | None = None
    exact: tuple[str, ...] | None = None
    error_tolerance: float | None = None


class Manifest(msgspec.Struct, kw_only=True):
    """The design, and every finished run in the order in which they ran."""

    rrbstats_manifest: int = VERSION
    written_by: str = ""
    experiment: str
    sides: tuple[str, ...]
    commands_digest: str = ""
    seed: int
    rounds: Count | None
    max_rounds: Count | None = None
    options: FixedOptions
    metrics: tuple[str, ...] = ()
    pattern: str | None = None
    input_format: str | None = None
    units: dict[str, str] = {}
    ended: Ending | None = None
    runs: list[Entry]

    @property
    def whole_rounds(self) -> int:
        return len(self.runs) // len(self.sides)


class MemoryTrace(msgspec.Struct):
    """A server's memory, with the seconds since it was started."""

    seconds: list[Amount]
    bytes: list[Amount]


def encoded(document: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"


def read_manifest(source: Source) -> Manifest:
    """Read a manifest, and check that its runs form rounds."""
    version = source.json.get(MANIFEST_KEY) if isinstance(source.json, dict) else VERSION
    if version != VERSION:
        raise InputError(
            f"is a manifest of version {version}, and this rrbstats reads version {VERSION}; "
            "upgrade rrbstats"
        )
    manifest = shaped(source, Manifest)
    if fault := fault_in_names(manifest.sides):
        raise InputError(f"is damaged: {fault}")
    seen = set()
    for index, entry in enumerate(manifest.runs):
        slot = (entry.round, entry.side)
        in_turn = entry.round == index // len(manifest.sides) + 1 and slot not in seen
        if not in_turn or entry.side not in manifest.sides:
            raise InputError(f"is damaged: runs[{index}] does not fit into the rounds")
        if entry.failure is None and (entry.format is None or entry.time is None):
            raise InputError(f"is damaged: runs[{index}] has neither a result nor a failure")
        seen.add(slot)
    return manifest


def fault_in_names(sides: Sequence[str]) -> str | None:
    """Say why these cannot be the sides' names, which are also those of their folders."""
    for name in sides:
        if not SIDE_NAME.fullmatch(name) or name.lower().startswith(MANIFEST_FILE):
            return f"{name!r} cannot name a side; use up to 60 letters, digits and _ . + @ -"
    if len({name.casefold() for name in sides}) < max(2, len(sides)):
        return "there must be two or more sides; give each a name of its own, letter case aside"
    return None


def file_of(folder: Path, side: str, round: int, part: Part) -> Path:
    return folder / side / f"{round:03}.{part}"


def stored(path: Path) -> Source:
    """Open a file of the folder, which may have been compressed since it was written."""
    for ending in ("", ".gz", ".xz", ".bz2"):
        if (found := path.with_name(path.name + ending)).is_file():
            return Source(str(found), found)
    raise InputError(f"{path} is missing; restore it, and keep a run folder together")
