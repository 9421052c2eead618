import pytest
from pytest import approx

from rrbstats.model import InputError
from rrbstats.readers.loadtests.jmeter import MOST_LABELS
from tests.readers.loadtests.samples import codes, figures, runs_in, text_of

SHOP = text_of("jmeter/shop.jtl")
HEADER = "timeStamp,elapsed,label,responseCode,success\n"


@pytest.mark.parametrize("text", [SHOP, SHOP.partition("\n")[2]], ids=["header", "none"])
def test_each_label_is_a_benchmark_and_transactions_stay_out_of_the_total(text):
    runs = {run.labels["benchmark"]: run for run in runs_in(text)}
    assert list(runs) == ["Total", "home", "pay, slowly", "Visit"]
    assert figures(runs["Total"], "latency.mean", "throughput") == approx([0.070, 4 / 0.2])
    assert figures(runs["home"], "latency.mean", "throughput") == approx([0.030, 2 / 0.04])
    assert runs["Visit"].attempts == 2
    assert runs["Total"].errors == {"status": 1, "assertion": 1}
    assert runs["home"].timestamp == approx(1_700_000_000, abs=0.001)


def test_other_delimiter_and_time_format():
    rows = "2024/01/02 03:04:05.000;100;a;200;TRUE\n2024/01/02 03:04:05.300;200;a;200;TRUE\n"
    (run,) = runs_in(HEADER.replace(",", ";") + rows)
    assert run.value("throughput") == approx(4)
    assert run.labels == {"benchmark": "Total", "endpoint": "a"}


def test_refused_connections_give_no_figures():
    code = "Non HTTP response code: org.apache.http.conn.HttpHostConnectException"
    (run,) = runs_in(f"{HEADER}1700000000000,1,a,{code},false\n")
    assert (run.measures, run.error_rate) == ({}, 1)


def test_two_tests_appended_to_one_file_are_flagged():
    starts = [17 * 10**11 + test * 60_000 + 100 * step for test in (0, 1) for step in range(20)]
    rows = [f"{start},5,a,200,true\n" for start in starts]
    assert codes(runs_in(HEADER + "".join(rows))[0]) == ["implausible"]
    assert codes(runs_in(HEADER + "".join(rows[:20]))[0]) == []


def test_labels_that_hold_ids_give_only_the_total():
    rows = "".join(f"1700000000000,5,/item/{n},200,true\n" for n in range(MOST_LABELS + 50))
    (run,) = runs_in(HEADER + rows)
    assert run.attempts == MOST_LABELS + 50


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SHOP + SHOP, "line 9: a second header"),
        (SHOP[:-30], "line 8: has 8 fields|cut short"),
        (f"{HEADER}1700000000000,1.250,a,200,true\n", "not a whole number"),
        (f"{HEADER}1700000000000,5,a,200,tr", "not true or false"),
    ],
)
def test_damage_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        runs_in(text)
