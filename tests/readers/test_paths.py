from pathlib import Path

import pytest

from rrbstats.model import InputError, UsageError
from rrbstats.readers.paths import PathPattern, timestamp_in


@pytest.mark.parametrize(
    ("name", "seconds"),
    [
        ("run_003_1798175538.txt.gz", 1798175538),
        ("a1798175538f.txt", None),
        ("2019031512.txt", None),
        ("1798175538-1798175599.txt", None),
    ],
)
def test_timestamp_in_a_name(name, seconds):
    assert timestamp_in(Path(name)) == seconds


def test_pattern_takes_labels_from_the_end_of_a_path():
    pattern = PathPattern("{ruby}/{processes}x{threads}_*.txt")
    labels = pattern.labels(Path("results/2.10/4x16_a_b.txt.gz"))
    assert labels == {"ruby": "2.10", "processes": "4", "threads": "16"}
    with pytest.raises(InputError, match="does not match"):
        pattern.labels(Path("2.10/other.txt"))


@pytest.mark.parametrize("pattern", ["*.txt", "{a}/{b", "{a}{}"])
def test_bad_patterns(pattern):
    with pytest.raises(UsageError):
        PathPattern(pattern)
