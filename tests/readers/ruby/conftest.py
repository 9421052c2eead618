import json

import pytest

import rrbstats
from tests.places import FIXTURES, RECORDED


@pytest.fixture(scope="session")
def process_rb():
    """What the harnesses' own scripts compute from the recorded files."""
    return json.loads((RECORDED / "expected.json").read_text())["process.rb"]


@pytest.fixture
def load_changed(tmp_path):
    """Load a fixture with values replaced, by their dotted paths."""

    def load(fixture, changes):
        document = json.loads((FIXTURES / fixture).read_text())
        for path, value in changes.items():
            *parents, key = path.split(".")
            place = document
            for parent in parents:
                place = place[parent]
            place[key] = value
        (tmp_path / "changed.json").write_text(json.dumps(document))
        (run,) = rrbstats.load(tmp_path / "changed.json")
        return run

    return load
