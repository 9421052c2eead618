"""Every fixture, cut short or mutated, gives a result or an InputError and nothing else."""

import json
import random
from contextlib import suppress

import pytest

from rrbstats.model import InputError
from rrbstats.readers import Source
from rrbstats.readers.reading import ReadOptions, read_source
from tests.places import FIXTURES

FILES = sorted(p for p in FIXTURES.glob("*/**/*") if p.is_file() and p.name != "README.md")
ROUNDS = 25
PIECES = [
    b"",
    b"-",
    b"0",
    b"9" * 25,
    b"e999",
    b"nan",
    b"\n",
    b"\0",
    b"\xff",
    b",",
    b".",
    b'"',
    b" ",
]
VALUES = [None, True, 0, -1, 0.5, 10**30, 10**400, 1e308, float("nan"), "", "x", [], [[]], {}]


def truncated(content, rng):
    return content[: rng.randrange(len(content))]


def spliced(content, rng):
    start = rng.randrange(len(content))
    piece = rng.choice([*PIECES, rng.randbytes(1)])
    return content[:start] + piece + content[start + rng.choice([0, 1, 1, 5]) :]


def with_lines_moved(content, rng):
    lines = content.splitlines(keepends=True)
    lines[rng.randrange(len(lines))] = rng.choice([b"", rng.choice(lines)])
    return b"".join(lines)


def slots(node):
    """Each (container, key), but only the first few of a long list."""
    keys = (
        node if isinstance(node, dict) else range(len(node))[:3] if isinstance(node, list) else []
    )
    for key in keys:
        yield node, key
        yield from slots(node[key])


def with_a_value_swapped(content, rng):
    document = Source("", content).json
    if not document:
        return spliced(content, rng)
    container, key = rng.choice(list(slots(document)))
    if rng.random() < 0.15:
        del container[key]
    else:
        container[key] = rng.choice(VALUES)
    return json.dumps(document).encode()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(FIXTURES).as_posix())
def test_damage_gives_a_result_or_an_input_error(path):
    with Source(path.name, path).open_binary() as stream:
        content = stream.read() or b"\n"
    for damage in (truncated, spliced, with_lines_moved, with_a_value_swapped):
        for seed in range(ROUNDS):
            source = Source(path.name, damage(content, random.Random(seed)))
            source.path = path  # Some formats look at the files beside them.
            try:
                with suppress(InputError):
                    for run in read_source(source, ReadOptions()).runs:
                        assert run.measures or run.errors
                        assert all(isinstance(value, str) for value in run.labels.values())
            except Exception as error:
                error.add_note(f"after {damage.__name__}, seed {seed}")
                raise
