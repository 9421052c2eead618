import pytest

import rrbstats
from tests.readers.loadtests.samples import gathered, text_of

AB = ["ab/plain.txt", "ab-tsv/plain.tsv", "ab-csv/plain.csv"]
VEGETA = [
    "vegeta-jsonl/flaky.results.json",
    "vegeta-csv/flaky.results.csv",
    "vegeta-json/flaky.report.json",
    "vegeta/flaky.report.txt",
]
K6 = ["k6-jsonl/flaky.json", "k6-csv/flaky.csv", "k6/flaky.summary.json"]
K6_WITH_SETUP = ["k6-csv/setup.csv", "k6/setup.summary.json"]
JMETER = ["jmeter/shop.jtl", "jmeter/shop.statistics.json"]
LOCUST = [f"locust/shop_{end}.csv" for end in ("stats", "stats_history", "failures", "exceptions")]


@pytest.mark.parametrize(
    "forms",
    [AB, AB[1:], VEGETA, VEGETA[1:], VEGETA[2:], K6, K6_WITH_SETUP, JMETER, LOCUST],
    ids=lambda forms: forms[0],
)
def test_one_run_in_several_forms_counts_once(tmp_path, forms):
    runs = rrbstats.load(gathered(tmp_path, *forms))
    assert {run.source for run in runs} == {str(tmp_path / forms[0].split("/")[1])}
    assert not runs.warnings


def test_a_namesake_that_holds_another_run_is_kept(tmp_path):
    gathered(tmp_path, *AB[1:])
    (tmp_path / "plain.txt").write_text(text_of("ab/no-percentiles.txt"))
    assert "ab-tsv" in [run.format for run in rrbstats.load(tmp_path)]


def test_a_lesser_form_can_be_loaded_alone(tmp_path):
    (run,) = rrbstats.load(gathered(tmp_path, *AB) / "*.csv")
    assert run.format == "ab-csv"
