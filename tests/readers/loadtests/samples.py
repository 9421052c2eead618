"""Loading the fixtures, as they are or changed."""

import shutil

import rrbstats
from rrbstats.readers.reading import ReadOptions, read_source
from rrbstats.readers.source import Source
from tests.places import FIXTURES


def text_of(fixture):
    return (FIXTURES / fixture).read_text(encoding="utf-8")


def only_run(fixture):
    (run,) = rrbstats.load(FIXTURES / fixture)
    assert run.format == fixture.split("/")[0]
    return run


def runs_in(text):
    return read_source(Source("text", text.encode()), ReadOptions()).runs


def figures(run, *metrics):
    return [run.value(metric) for metric in metrics]


def codes(run):
    return [warning.code for warning in run.warnings]


def gathered(folder, *fixtures):
    for fixture in fixtures:
        shutil.copy(FIXTURES / fixture, folder)
    return folder
