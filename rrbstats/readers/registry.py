"""The list of formats, and the choice of one for a file."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import Protocol, cast

from rrbstats.model import InputError, NotAResultError, Run, unknown_choice

from . import harnesses, loadtests, ruby, runs, tables, wrk
from .source import Source

ENTRY_POINT_GROUP = "rrbstats.readers"

# Format name to module, in the order in which they are tried. Each is imported when its turn
# comes. Tables accept the most, so they come last, after other packages' readers too.
_TOOLS = {**runs.FORMATS, **ruby.FORMATS, **wrk.FORMATS, **loadtests.FORMATS, **harnesses.FORMATS}


class Reader(Protocol):
    """A module that reads one format.

    It may also have `companions(source) -> Iterable[Path]`: the files and folders that belong
    to this result or repeat it, and that are passed over when a folder is searched.
    """

    def recognises(self, source: Source) -> bool:
        """Say from its content whether the file is in this format, damaged or not."""

    def read(self, source: Source) -> Iterable[Run]:
        """Give the file's runs, or raise `InputError` with the place and the cause."""


@cache
def _plug_ins() -> list[tuple[str, str]]:
    from importlib.metadata import entry_points

    return [(point.name, point.value) for point in entry_points(group=ENTRY_POINT_GROUP)]


def _modules() -> Iterator[tuple[str, str]]:
    yield from _TOOLS.items()
    yield from _plug_ins()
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
    if input_format:
        for name, target in _modules():
            if name == input_format:
                return name, _imported(name, target)
        raise unknown_choice("input format", input_format, format_names())
    if chosen := _first_to_recognise(source):
        return chosen
    # Broken JSON may be a result that was cut short, so it is never passed over as a stray file.
    if _meant_as_json(source) and source.json_fault:
        raise InputError(f"is damaged JSON: {source.json_fault}")
    raise NotAResultError(
        "is in no known format; a table needs a row of names above rows of numbers, and "
        f"--input-format takes {', '.join(format_names())}"
    )


def _first_to_recognise(source: Source) -> tuple[str, Reader] | None:
    # A large file is searched for all the readers' phrases at once, and not at all if a reader
    # knows it by its start.
    while True:
        with source.postponing() as phrases:
            for name, target in _modules():
                reader, asked = _imported(name, target), len(phrases)
                if reader.recognises(source):
                    if len(phrases) == asked:
                        return name, reader
                    break
        if not phrases:
            return None
        source.search(*phrases)


def _meant_as_json(source: Source) -> bool:
    start = "".join(source.head[:200].split())
    opens_object = start.startswith(('{"', '[{"')) or start in ("{", "[", "[{")
    return opens_object and "trailing" not in (source.json_fault or "")
