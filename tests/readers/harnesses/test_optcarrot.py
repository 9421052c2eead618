import pytest

import rrbstats
from rrbstats.model import InputError
from tests.places import FIXTURES

FOLDER = FIXTURES / "optcarrot"


def test_each_fps_line_is_a_run_and_p95_is_the_fifth_percentile():
    runs = rrbstats.load(FOLDER / "two-runs.txt")
    assert [run.value("fps") for run in runs] == [41.28301957462018, 43.90217754013862]
    assert [run.value("fps_history.p5") for run in runs] == [None, 28.61749203318475]
    assert [run.label("checksum") for run in runs] == ["59662"] * 2


def test_the_history_is_inside_one_run_and_lacks_frame_0():
    (run,) = rrbstats.load(FOLDER / "history.txt")
    assert run.value("fps") == 40.512837465019
    assert list(run.measures["fps_history"].values) == [18.25, 27.5, 36.75, 40.512837465019]


def test_the_tables_baseline_is_its_second_column_and_zero_is_a_failure():
    runs = rrbstats.load(FOLDER / "table.txt")
    assert (runs[0].design.label, runs[0].design.sides) == ("version", ("original", "current"))
    original, current = runs.where(version="original"), runs.where(version="current")
    assert [run.value("fps") for run in original] == [40.31, 41.02, 40.55, 39.94]
    assert [run.value("fps") for run in current] == [44.12, 43.87, None, 44.65]
    assert [run.error_rate for run in current] == [0, 0, 1, 0]
    assert [run.round for run in current] == [run.round for run in original] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("file", "end", "cause"),
    [
        ("two-runs.txt", "\nfps: 4", "line 4: the file ends inside a figure"),
        ("two-runs.txt", "p95 fps: 28.61749203318475\n", "ends before its `fps:` line"),
        ("history.txt", "3,36.75\n", "ends before its `fps:` line"),
        ("table.txt", "43.870\t4", "line 3: the file ends inside a figure"),
        ("table.txt", "43.870", "line 3: expected two frame rates"),
    ],
)
def test_a_file_that_was_cut_short_is_refused(loaded, file, end, cause):
    text = (FOLDER / file).read_text()
    with pytest.raises(InputError, match=cause):
        loaded(text[: text.index(end) + len(end)])


def test_a_whole_figure_needs_no_line_end(loaded):
    assert loaded("fps: 41.28301957462018")[0].value("fps") == 41.28301957462018
