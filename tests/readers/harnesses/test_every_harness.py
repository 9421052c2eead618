from importlib import import_module

import pytest

import rrbstats
from rrbstats.model import InputError
from rrbstats.readers import Source
from rrbstats.readers.harnesses import FORMATS
from tests.places import FIXTURES


@pytest.mark.parametrize("name", FORMATS)
def test_a_folder_is_recognised_without_warnings(name):
    runs = rrbstats.load(f"{FIXTURES / name}/**/*.[jtc]*")
    assert {run.format for run in runs} == {name}
    assert not runs.warnings
    assert len({run.name for run in runs}) == len(runs)
    for run in runs:
        assert not run.warnings
        assert run.errors or run.value(run.default_metrics[0]) > 0


@pytest.mark.parametrize("name", sorted(set(FORMATS) - {"go", "optcarrot"}))
def test_json_that_was_cut_short_is_refused(name, loaded):
    text = max((FIXTURES / name).rglob("*.json"), key=lambda path: path.name).read_text()
    with pytest.raises(InputError, match="not valid JSON"):
        loaded(text.rstrip()[:-2])


@pytest.mark.parametrize(
    "file", ["go/two-packages.txt", "benchmark-ips/words.txt", "optcarrot/table.txt"]
)
def test_text_in_a_ci_log_reads_like_the_clean_file(file, loaded):
    lines = ["Run benchmarks", *(FIXTURES / file).read_text("utf-8").splitlines()]
    log = "".join(f"2024-05-01T10:00:00.1234567Z \x1b[32m{line}\x1b[0m\r\n" for line in lines)

    def facts(runs):
        return [
            ({**run.labels, "folder": ""}, run.errors, [run.value(m) for m in run.metrics()])
            for run in runs
        ]

    assert facts(loaded(log)) == facts(rrbstats.load(FIXTURES / file))


def test_a_note_about_the_formats_is_not_claimed():
    note = "Benchmarks print `(± N%) i/s`, `fps: 60.0` or `frame,fps-history`.\n".encode()
    source = Source("notes.md", note)
    assert not [
        name for name, module in FORMATS.items() if import_module(module).recognises(source)
    ]
