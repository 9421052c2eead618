import pytest
from pytest import approx

import rrbstats
from rrbstats.model import InputError
from tests.places import FIXTURES
from tests.readers.loadtests.samples import figures, runs_in, text_of

SHOP = text_of("locust/shop_stats.csv")


def test_total_and_endpoints():
    total, home, pay = runs_in(SHOP)
    names = [run.labels["benchmark"] for run in (total, home, pay)]
    assert names == ["Total", "GET /", "GET /pay, slowly"]
    found = figures(total, "throughput", "latency.mean", "latency.p99", "latency.max")
    assert found == approx([120.109634, 0.006274735, 0.009, 0.021849626])
    assert (home.errors, pay.errors, pay.attempts) == ({}, {"failed": 24}, 120)
    assert not total.warnings


def test_test_without_requests_failed():
    (run,) = runs_in(SHOP.splitlines()[0] + "\n,Aggregated,0,0,0,0,0,0,0,0,0" + ",N/A" * 11)
    assert (run.measures, run.error_rate) == ({}, 1)


def test_file_without_its_total_is_refused():
    with pytest.raises(InputError, match="cut short"):
        runs_in(SHOP.partition(",Aggregated")[0])


def test_history_is_not_read_as_runs():
    with pytest.raises(InputError, match=r"_stats\.csv"):
        rrbstats.load(FIXTURES / "locust/shop_stats_history.csv")


def test_added_sum_row_is_refused():
    with pytest.raises(InputError, match="more requests"):
        runs_in(SHOP + SHOP.splitlines()[-1].replace("Aggregated", "Sum"))
