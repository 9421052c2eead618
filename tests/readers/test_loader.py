import io
import subprocess
import sys

import pytest

from rrbstats.model import InputError, UsageError
from rrbstats.readers import Loader, load


@pytest.fixture
def folder(tmp_path):
    for name, value in {"2.9/a_1700000000.csv": 1, "2.10/b.csv": 2, ".git/c.csv": 3}.items():
        (path := tmp_path / name).parent.mkdir()
        path.write_text(f"time,memory\n{value},5\n")
    return tmp_path


def times(runs):
    return [run.value("time") for run in runs]


def test_folders_are_searched_in_version_order_without_hidden_files(folder):
    runs = load(folder)
    assert [(run.label("folder"), run.timestamp) for run in runs] == [
        ("2.9", 1.7e9),
        ("2.10", None),
    ]


def test_a_file_counts_once_however_it_is_reached(folder):
    (folder / "2.9" / "loop").symlink_to(folder)
    (folder / "link.csv").symlink_to(folder / "2.10" / "b.csv")
    assert sorted(times(load(folder, f"{folder}/*/*.csv", folder / "2.10" / "b.csv"))) == [1, 2]


def test_a_loader_reads_a_file_once(folder):
    loader = Loader()
    assert loader.load([str(folder)])[0] is loader.load([str(folder / "2.9")])[0]


def test_a_stray_file_is_skipped_unless_it_is_named(folder):
    (stray := folder / "notes.txt").write_text("Run on the quiet machine.")
    assert [each.code for each in load(folder).warnings] == ["skipped"]
    with pytest.raises(InputError, match=r"notes\.txt: is in no known format"):
        load(stray)


@pytest.mark.parametrize("damage", ["cell", "link"])
def test_damage_is_an_error_unless_skipped(folder, damage):
    bad = folder / "bad.csv"
    bad.symlink_to(bad) if damage == "link" else bad.write_text("time\n-1\n")
    with pytest.raises(InputError, match=r"bad\.csv: .*--skip-bad"):
        load(folder)
    runs = load(folder, skip_bad=True)
    assert times(runs) == [1, 2]
    assert "damaged" in runs.warnings[0].message


@pytest.mark.parametrize(("name", "cause"), [("x", "no such file"), ("*.x", "matches no file")])
def test_missing_paths(folder, name, cause):
    with pytest.raises(InputError, match=cause):
        load(folder / name)


def test_patterns_and_units(folder):
    runs = load(folder, pattern="{ruby}/*.csv", unit="ms")
    assert (runs.label_values("ruby"), times(runs)) == (["2.9", "2.10"], [0.001, 0.002])
    assert runs[0].measures["memory"].unit == ""
    with pytest.raises(UsageError, match="memory is a size"):
        load(folder, unit={"memory": "ms"})


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"time\n4\n")))
    (run,) = load("-")
    assert (run.source, run.value("time")) == ("standard input", 4)


def test_small_tables_need_no_pandas(folder):
    code = "import sys, rrbstats.readers as r; r.load(sys.argv[1]); print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, folder], text=True) == "False\n"
