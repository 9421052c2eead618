import pytest

from rrbstats.readers import load


@pytest.fixture
def read(tmp_path):
    """Load a text as a file that the user named."""

    def load_text(text, name="results.csv", **options):
        (path := tmp_path / name).write_bytes(text.encode())
        return load(path, **options)

    return load_text
