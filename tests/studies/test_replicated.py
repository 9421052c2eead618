"""The repeated studies: their stored runs, and the figures that their notebooks quote."""

import gzip
import re

import numpy as np
import pytest
from scipy import stats

import rrbstats as rrb
from rrbstats import studies
from tests.places import ROOT
from tests.studies.reading import prose, shown

REPLICATED = ROOT / "data" / "replicated"


@pytest.mark.parametrize(
    "manifest", sorted(REPLICATED.rglob("manifest.json")), ids=lambda p: p.parent.name
)
def test_every_part_is_whole(manifest):
    runs = rrb.load(manifest.parent)
    rounds = {len(side.label_values("round")) for side in runs.group_by("side").values()}
    assert rounds in ({10}, {30})
    assert not any(run.error_rate for run in runs)
    assert runs.warnings == ()


def raw(part, side, pattern):
    files = sorted((REPLICATED / part / side).glob("*.stdout.txt.gz"))
    return np.log(
        [float(re.search(pattern, gzip.decompress(f.read_bytes()).decode())[1]) for f in files]
    )


RATE, FPS = r"Requests/sec: +([\d.]+)", r"fps: ([\d.]+)"


@pytest.mark.parametrize(
    ("notebook", "part", "sides", "pattern"),
    [
        ("allocators", "allocators/runs", ("glibc", "jemalloc"), RATE),
        ("malloc-trim", "allocators/runs", ("glibc", "arena2"), RATE),
        ("rsb-jit", "jit/runs/warm-3.1", ("off", "yjit"), RATE),
        ("puma-concurrency", "puma-concurrency/runs/compute", ("4x1", "1x4"), RATE),
        ("app-servers", "app-servers/runs/servers", ("rails_puma", "rails_unicorn"), RATE),
        ("speed-roundup", "ruby-versions/runs/rack", ("2.4_off", "4.0_yjit"), RATE),
        ("optcarrot", "ruby-versions/runs/cpu", ("2.4_off", "4.0_off"), FPS),
    ],
)
def test_notebooks_show_what_scipy_finds_in_the_raw_output(notebook, part, sides, pattern):
    ratios = raw(part, sides[1], pattern) - raw(part, sides[0], pattern)
    low, high = 100 * np.expm1(stats.ttest_1samp(ratios, 0).confidence_interval())
    assert (
        f"{100 * np.expm1(ratios.mean()):+#.3g}% ({low:+.{1 + (abs(low) < 10)}f}..{high:+#.3g}%)"
        in shown(notebook)
    )


@pytest.mark.parametrize("notebook", ["warmup", "rails-overhead", "cables"])
def test_the_others_show_both_results_too(notebook):
    assert "## Measured again" in prose(notebook)
    assert "published measured again" in shown(notebook)


def test_two_arenas_save_action_cable_memory_at_every_step():
    result = rrb.compare(studies.load_replicated("cables"))
    assert {row.verdict for row in result.rows if row.metric == "step_memory"} == {"better"}
    assert f"{-result.row(None, 'step_memory', clients=400).change:.1%}" in prose("cables")
