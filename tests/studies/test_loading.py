import csv
import shutil

import pytest

from rrbstats import UsageError, studies
from rrbstats.studies import loading
from tests.places import PUBLISHED, RECORDED


@pytest.mark.parametrize(
    "path", sorted(PUBLISHED.glob("*/summaries.csv")), ids=lambda path: path.parent.name
)
def test_every_printed_figure_is_loaded_and_none_as_a_run(path):
    rows = list(csv.DictReader(path.read_text().splitlines()))
    printed = [run for run in studies.load(path.parent.name) if run.source == "summaries.csv"]
    assert all(run.aggregate for run in printed)
    assert sum(len(run.metrics()) for run in printed) == len(rows)


def test_runs_are_named_without_the_folder_they_lie_in():
    assert studies.load("malloc-trim")[0].name == "runs.csv line 2"
    assert studies.load_recorded("wrk")[0].source.startswith("glibc/")


def test_a_study_without_figures_says_so():
    with pytest.raises(UsageError, match="no figures of the study 'sleepy-gc' survive"):
        studies.load("sleepy-gc")


@pytest.mark.parametrize("name", ["malloc_trim", "../recorded", "", None])
def test_only_a_study_can_be_loaded(name):
    with pytest.raises(UsageError, match="study"):
        studies.load(name)


def test_a_replication_loads_whole_or_by_part(monkeypatch, tmp_path):
    shutil.copytree(RECORDED / "wrk", tmp_path / "again" / "runs")
    monkeypatch.setattr(loading, "REPLICATED", tmp_path)
    assert len(studies.load_replicated("again")) == 36
    assert len(studies.load_replicated("again", "yjit")) == 12
    with pytest.raises(UsageError, match="choose from glibc, jemalloc, yjit"):
        studies.load_replicated("again", "mjit")
