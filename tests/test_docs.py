"""The manual's commands, code, links and lists, held to the product."""

import doctest
import re
import shlex

import click
import pytest
from click.testing import CliRunner

import rrbstats as rrb
from rrbstats.analysis.verdicts import REASONS
from rrbstats.cli import main
from rrbstats.model import WARNING_CODES
from rrbstats.readers import Source, format_names
from tests.places import RECORDED, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands():
    for path in PAGES:
        text = path.read_text().replace("\\\n", " ")
        for line in re.findall(r"^ *rrbstats ([a-z]+ .*)", text, re.MULTILINE):
            if line.split()[0] in main.list_commands(None) and "PATH..." not in line:
                yield pytest.param(shlex.split(line, comments=True), id=f"{path.stem}: {line[:50]}")


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    (tmp_path / "docs" / "images").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("arguments", list(commands()))
def test_commands(arguments, checkout):
    """Those on the shipped data run. Those on the reader's own files must at least parse."""
    if any("data/" in each for each in arguments):
        result = CliRunner().invoke(main, arguments)
        assert result.exit_code == 0, result.stderr
    else:
        name, *rest = arguments
        assert main.get_command(None, name).make_context(name, rest).params


def test_the_readme_shows_real_output(checkout):
    (block,) = blocks(PAGES[0].read_text(), "console")
    command, _, output = block.partition("\n")
    assert CliRunner().invoke(main, shlex.split(command)[2:]).stdout == output
    demo = (ROOT / "Makefile").read_text().replace("\\\n", " ")
    assert " ".join(command.split()[1:]) in " ".join(demo.split())


def test_the_library_page(checkout):
    results = doctest.testfile(str(ROOT / "docs" / "library.md"), module_relative=False)
    assert results.attempted > 10
    assert not results.failed


def test_the_example_reader():
    exec(blocks(page("architecture"), "python")[0], reader := {})
    source = Source("sample", b"stopwatch: 1.5")
    assert reader["recognises"](source)
    assert [run.value("time") for run in reader["read"](source)] == [1.5]


def test_the_example_test(checkout):
    bench = checkout / "bench"
    bench.write_text(
        '#!/bin/sh\n[ "$1" ] && echo "2.0$RRBSTATS_ROUND" || echo "1.00$RRBSTATS_ROUND"\n'
    )
    bench.chmod(0o755)
    exec(blocks(page("running"), "python")[0], example := {})
    example["test_the_new_parser_is_no_slower"](checkout / "results")
    assert rrb.compare(rrb.load("results")).row().verdict == "better"


@pytest.mark.parametrize(
    "path", [*PAGES, ROOT / "notebooks" / "README.md"], ids=lambda path: path.stem
)
def test_links(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text()):
        linked = path.parent / target if target else path
        assert linked.exists()
        headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE) if anchor else []
        assert anchor in [
            "",
            *(re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings),
        ]


def test_every_code_reason_format_and_key_is_listed():
    found = rrb.compare_by(rrb.load(RECORDED / "wrk"), "folder").to_dict()
    lists = {
        "warnings": WARNING_CODES,
        "statistics": REASONS,
        "formats": format_names(),
        "command-line": [*found, *found["comparisons"][0]],
    }
    assert [each for name in lists for each in lists[name] if f"`{each}`" not in page(name)] == []


def test_every_flag_is_described():
    manual = "".join(path.read_text() for path in PAGES)
    options = (p for n in main.list_commands(None) for p in main.get_command(None, n).params)
    flags = {tuple(each.opts) for each in options if isinstance(each, click.Option)}
    assert [names for names in flags if not any(name in manual for name in names)] == []
