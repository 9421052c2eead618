"""Files loaded with no options give the figures that their own tools reported."""

from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

import rrbstats
from tests.places import FORMATS, needs_formats
from tests.readers.oracle.rows import Row, all_rows, usual_figure

pytestmark = needs_formats

ROWS = all_rows()
FAMILIES = [
    import_module(f"tests.readers.oracle.{path.stem}")
    for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))
    if path.stem not in ("rows", "test_oracle")
]


def family_of(row):
    covering = {place: family for family in FAMILIES for place in family.COVERS}
    return covering.get(row.file, covering.get(row.folder))


@cache
def runs_in(file):
    return rrbstats.load(FORMATS / file)


@pytest.mark.parametrize("row", ROWS, ids=[row.key for row in ROWS])
def test_figure_matches_or_has_a_reason(row):
    family = family_of(row)
    assert family, f"no module here covers {row.folder}"
    runs = list(family.select(runs_in(row.file), row))
    found = getattr(family, "figure", usual_figure)(runs, row)
    reasons = [why for key, why in family.EXCEPTIONS.items() if fnmatchcase(row.key, key)]
    if reasons:
        assert not row.matches(found), f"it matches, yet is listed as: {reasons[0]}"
    else:
        assert row.matches(found), f"expected {row.value} {row.unit}, read {found}"


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: Path(family.__file__).stem)
def test_every_exception_names_a_row(family):
    keys = [row.key for row in ROWS if family_of(row) is family]
    assert keys
    unused = [glob for glob in family.EXCEPTIONS if not any(fnmatchcase(k, glob) for k in keys)]
    assert not unused


def test_figures_match_only_at_their_written_precision():
    row = Row("", "", "latency", "mean", "ms", "5.60")
    assert [row.matches(held) for held in (0.005596, 0.005606, 5.6, None)] == [True] + [False] * 3
