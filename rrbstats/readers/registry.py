"""The list of formats, and the choice of one for a file."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Protocol, cast

from rrbstats.model import InputError, NotAResultError, Run, unknown_choice

from . import harnesses, loadtests, ruby, tables, wrk
from .source import Source

ENTRY_POINT_GROUP = "rrbstats.readers"

# Format name to module, in the order in which they are tried. Each is imported when its turn
# comes. Tables accept the most, so they come last, after other packages' readers too.
_TOOLS = {**ruby.FORMATS, **wrk.FORMATS, **loadtests.FORMATS, **harnesses.FORMATS}


class Reader(Protocol):
    """A module that reads one format.

    It may also have `companions(source) -> Iterable[Path]`: the files and folders that belong
    to this result or repeat it, and that are passed over when a folder is searched.
    """

    def recognises(self, source: Source) -> bool:
        """Say from its content whether the file is in this format, damaged or not."""

    def read(self, source: Source) -> Iterable[Run]:
        """Give the file's runs, or raise `InputError` with the place and the cause."""


def _modules() -> Iterator[tuple[str, str]]:
    yield from _TOOLS.items()
    from importlib.metadata import entry_points

    yield from ((point.name, point.value) for point in entry_points(group=ENTRY_POINT_GROUP))
    yield from tables.FORMATS.items()


def _imported(name: str, target: str) -> Reader:
    module, _, attribute = target.partition(":")
    try:
        found = import_module(module)
        return cast(Reader, getattr(found, attribute) if attribute else found)
    except (ImportError, AttributeError) as error:
        raise InputError(f"the {name} reader ({target}) cannot be loaded: {error}") from error


def format_names() -> list[str]:
    """Name every format, other packages' too."""
    return [name for name, _ in _modules()]


def choose_reader(source: Source, input_format: str | None = None) -> tuple[str, Reader]:
    """Give the name and reader of the format asked for, or of the first to recognise the file."""
    if not source.head.strip():
        raise NotAResultError("is empty; measure again, or leave it out")
    for name, target in _modules():
        if input_format in (None, name):
            reader = _imported(name, target)
            if input_format or reader.recognises(source):
                return name, reader
    if input_format:
        raise unknown_choice("input format", input_format, format_names())
    # Broken JSON may be a result that was cut short, so it is never passed over as a stray file.
    if source.json_fault and _meant_as_json(source):
        raise InputError(f"is damaged JSON: {source.json_fault}")
    raise NotAResultError(
        f"is in no known format; rrbstats reads {', '.join(format_names())} (see --input-format)"
    )


def _meant_as_json(source: Source) -> bool:
    start = "".join(source.head[:200].split())
    opens_object = start.startswith(('{"', '[{"')) or start in ("{", "[", "[{")
    return opens_object and "trailing" not in (source.json_fault or "")
