import shutil

import pytest

import rrbstats
from rrbstats.model import InputError
from tests.places import FIXTURES

FOLDER = FIXTURES / "benchmark-ips"
TEXT = (FOLDER / "words.txt").read_text("utf-8")
# From the Comparison block, which has more digits than the lines that are read.
RATES = {"join": 3333148.1, "size 4": 19215959.4, "inject with string addition": 3276313.5}


def rates(runs):
    return {run.label("benchmark"): run.value("throughput") for run in runs}


@pytest.mark.parametrize(("file", "error"), [("words.txt", 500), ("words.json", 0.05)])
def test_each_report_is_a_run(file, error):
    runs = rrbstats.load(FOLDER / file)
    assert len(runs) == 3
    assert rates(runs) == pytest.approx(RATES, abs=error)
    assert runs[0].value("throughput.stddev") / RATES["join"] == pytest.approx(0.021, abs=5e-4)


def test_text_beside_json_is_dropped_only_if_it_is_the_same_process(tmp_path):
    shutil.copy(FOLDER / "words.json", tmp_path)
    for text, count in [(TEXT, 3), (TEXT.replace("3.333M", "3.339M"), 6)]:
        (tmp_path / "words.txt").write_text(text, "utf-8")
        assert len(rrbstats.load(tmp_path)) == count


def test_appended_processes_are_runs_in_order(loaded):
    runs = loaded(TEXT * 3).where(benchmark="join")
    assert [run.sequence for run in runs] == [1, 2, 3]
    assert not runs.varying_labels()


def test_headings_tell_calls_with_the_same_names_apart(loaded):
    ruby = "ruby 3.4.1 (2024-12-25 revision 48d4efcb85) +YJIT [x86_64-linux]\n"
    runs = loaded(f"Small\n=====\n{ruby}{TEXT}Large\n=====\n{ruby}{TEXT}").where(benchmark="join")
    assert runs.varying_labels() == {"heading": ["Large", "Small"]}
    assert (runs[0].label("ruby"), runs[0].label("jit")) == ("3.4.1", "yjit")


def test_of_several_iterations_the_last_counts(loaded):
    lines = [f"  a  {rate} (± 1.0%) i/s  (1.00 ms/i) -  5.000k\n" for rate in ("1.100k", "1.200k")]
    assert [run.value("throughput") for run in loaded("".join(lines))] == [1100, 1200]
    (run,) = loaded("Calculating ---\n" + "".join(lines))
    assert run.value("throughput") == 1200


def test_a_report_that_never_finished_failed(loaded):
    runs = loaded(TEXT[: TEXT.index("19.216M") + 4])
    assert [run.error_rate for run in runs] == [0, 1, 1]
    with pytest.raises(InputError, match="no benchmark-ips result"):
        loaded(TEXT[: TEXT.index("Calculating")])


@pytest.mark.parametrize("sign", ["Â±", "\ufffd", "+/-"])
def test_a_mangled_sign_changes_nothing(loaded, sign):
    assert rates(loaded(TEXT.replace("±", sign))) == rates(loaded(TEXT))


def test_a_decimal_comma_is_refused(loaded):
    with pytest.raises(InputError, match="line 7: cannot read"):
        loaded(TEXT.replace("3.333M", "3,333M"))
