import json

import pytest

import rrbstats


@pytest.fixture
def loaded(tmp_path):
    """Load text, or a document as JSON, from a file."""

    def load(content, name="result"):
        path = tmp_path / name
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return rrbstats.load(path)

    return load
