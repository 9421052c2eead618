import csv
import io
import json
import re
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

import rrbstats as rrb
from tests.build import noise, runs

AWKWARD = [
    "<script>alert(1)</script>",
    "a|b *c* _d_ `e` [f](g) ~~h~~ &amp; \\",
    "=SUM(A1)",
    "- item",
    "$x^2$ 100% #1 {y} @you",
    "\x1b[31mred\x1b[0m\nnext",
    "[bold]é 漢字" * 12,
]


def compared(name, **options):
    sides = {
        "base": runs(noise(1), labels={"benchmark": name}),
        name: runs([*noise(2, 110), 5], labels={"benchmark": name}),
    }
    if options.pop("plain", True):
        sides = {
            side: runs([run.value("throughput") for run in each]) for side, each in sides.items()
        }
    return rrb.compare(sides, fail_on="worse,outliers", **options)


@pytest.mark.parametrize("plain", [True, False])
@pytest.mark.parametrize("name", AWKWARD)
def test_text_fits_and_has_no_control_codes(name, plain):
    result = compared(name, plain=plain)
    for each in (
        result,
        rrb.summarize(result.sides),
        rrb.inspect(sum(result.sides.values(), rrb.Results(()))),
    ):
        text = rrb.render(each)
        assert max(map(cell_len, text.splitlines())) <= 80
        assert not re.search(r"[\x00-\x09\x0b-\x1f]", text)


def test_text_puts_the_verdict_first():
    result = rrb.compare({"old": runs(noise(1)), "new": runs(noise(2, 110))})
    assert str(result).startswith("new is better than old.\n10 runs a side, Welch t on logs")


@pytest.mark.parametrize("name", AWKWARD[:5])
def test_markdown_keeps_labels_as_text(name):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(rrb.render(compared(name), "markdown"))
    inline = [token.children for token in tokens if token.children]
    assert {child.type for each in inline for child in each} == {
        "text",
        "strong_open",
        "strong_close",
    }
    assert name in ["".join(child.content for child in each) for each in inline]


def test_csv_holds_no_formulas_and_keeps_numbers():
    (row,) = csv.DictReader(io.StringIO(rrb.render(compared("=SUM(A1)"), "csv")))
    assert (row["candidate"], row["warnings"]) == ("'=SUM(A1)", "outliers")
    assert float(row["change"]) == compared("x").row().change < 0


def test_latex_escapes_its_special_characters():
    assert r"\$x\textasciicircum{}2\$ 100\% \#1 \{y\}" in rrb.render(compared(AWKWARD[4]), "latex")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(tmp_path):
    body = "".join(rrb.render(compared(name), "latex") for name in [*AWKWARD[:6], "[é]"])
    page = (
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    )
    (tmp_path / "a.tex").write_text(page)
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stdout[-600:]


def test_json_has_null_where_a_figure_is_missing():
    found = json.loads(
        rrb.render(rrb.compare(runs([1]), runs([2])), "json"), parse_constant=pytest.fail
    )
    (row,) = found["comparisons"]
    assert (row["interval"], row["p_value"], row["tests"]["optcarrot"]["df"]) == (None, None, None)


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "csv", "json"])
def test_every_format_carries_the_warnings(format):
    assert "outliers" in rrb.render(compared("x"), format)


def test_jupyter_gets_an_escaped_table():
    html = compared(AWKWARD[0])._repr_html_()
    assert "<table>" in html
    assert "<script>" not in html
