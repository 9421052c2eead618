import pytest

import rrbstats
from tests.places import FIXTURES

TOOLS = ("ab", "hey", "hey-csv", "oha", "vegeta", "k6", "locust")
REFUSED = [path for tool in TOOLS for path in sorted((FIXTURES / tool).glob("refused*"))]


@pytest.mark.parametrize("path", REFUSED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_dead_server_has_no_figures(path):
    for run in rrbstats.load(path):
        assert (run.measures, run.error_rate) == ({}, 1)
