import subprocess
import sys

import pytest

from rrbstats import from_values
from rrbstats.testing import assert_no_regression
from tests.places import ROOT

FAST, SLOW = [9.1, 9.0, 9.3, 9.2], [10.1, 10.3, 9.9, 10.2]


def test_an_improvement_passes_and_a_regression_fails_with_the_table():
    assert assert_no_regression(SLOW, from_values(FAST)).row().verdict == "better"
    with pytest.raises(AssertionError, match=r"(?s)^Gate failed: worse.*\+10\.\d%"):
        assert_no_regression(FAST, SLOW)


def test_options_reach_the_comparison():
    assert assert_no_regression(FAST, SLOW, threshold=0.2).row().verdict == "same"
    assert assert_no_regression(FAST, SLOW, better={"value": "higher"}).row().verdict == "better"
    with pytest.raises(AssertionError, match="inconclusive"):
        assert_no_regression(FAST, FAST[::-1], fail_on="inconclusive")


def test_too_little_data_does_not_pass():
    with pytest.raises(AssertionError, match="could not show a regression"):
        assert_no_regression([1.0], [100.0])


def test_a_run_folder_with_a_crash_fails():
    with pytest.raises(AssertionError, match="Gate failed: errors"):
        assert_no_regression(ROOT / "tests" / "stored" / "run-v1")


def test_it_does_not_need_pytest():
    check = "import sys, rrbstats.testing; sys.exit('pytest' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
