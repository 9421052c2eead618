import pytest
from pytest import approx

from rrbstats.model import InputError
from tests.readers.loadtests.samples import figures, only_run, runs_in, text_of

PLAIN = text_of("psrecord/plain.log")


def test_plain_log_is_in_mebibytes_and_has_no_first_cpu_figure():
    run = only_run("psrecord/plain.log")
    assert figures(run, "memory.first", "memory.max") == approx([12.344 * 2**20, 30.379 * 2**20])
    assert run.value("cpu.mean") == approx((6.5 + 6.5 + 6.4) / 6)
    assert (run.measures["memory"].times[0], run.measures["cpu"].times[0]) == (0, 0.156)


def test_csv_goes_by_column_names():
    run = only_run("psrecord/with-io.csv")
    assert figures(run, "memory.final", "cpu.max") == [30.296875 * 2**20, 6.5]


def test_row_after_the_exit_is_no_sample():
    (run,) = runs_in(PLAIN + "       1.080        0.000        0.000        0.000\n")
    assert run.value("memory.final") == approx(30.379 * 2**20)


@pytest.mark.parametrize(("text", "cause"), [(PLAIN[:-18], "cut short"), (PLAIN * 2, "goes back")])
def test_damage_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        runs_in(text)


def test_log_pasted_from_a_web_page():
    (run,) = runs_in("```\n" + PLAIN.replace(" ", "\xa0") + "```\n")
    assert run.value("memory.max") == approx(30.379 * 2**20)
