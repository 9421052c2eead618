import re

import pytest

from notebooks.refresh import execute
from rrbstats import studies
from tests.studies.reading import NOTEBOOKS, cells, code, prose, shown, text_of

NAMES = sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb"))
NUMBER = r"(?<![\w.,])\d[\d,]*(?:\.\d+)?"
QUANTITY = re.compile(rf"({NUMBER})(?:%| (?:req/s|ms|µs|s|fps|GB|MB)\b)")


@pytest.mark.notebooks
@pytest.mark.parametrize("name", NAMES)
def test_runs_from_a_clean_kernel_and_shows_what_was_saved(name):
    fresh = execute(NOTEBOOKS / f"{name}.ipynb")
    outputs = text_of(cell for cell in fresh.cells if cell.cell_type == "code")
    assert numbers_in(outputs) == numbers_in(shown(name)), "run `make notebooks`"


def numbers_in(text):
    """Figure sizes depend on the fonts installed, and wording on the libraries' versions."""
    return re.findall(NUMBER, re.sub(r"<Figure size [^>]*>", "", text))


def test_every_study_has_a_notebook_that_judges_its_claims_and_gives_its_sources():
    assert len(studies.names()) == 29
    for name in studies.names():
        assert "claims(" in code(name), name
        assert f'about("{name}")' in code(name), name
        assert studies.about(name).author in prose(name), name


def test_the_index_links_to_every_notebook_and_no_other():
    index = (NOTEBOOKS / "README.md").read_text(encoding="utf-8")
    assert sorted(set(re.findall(r"\]\(([^/)]+)\.ipynb\)", index))) == NAMES


def test_all_together_are_under_ten_megabytes():
    assert sum(path.stat().st_size for path in NOTEBOOKS.glob("*.ipynb")) < 10_000_000


@pytest.mark.parametrize("name", NAMES)
def test_saved_clean_and_in_order(name):
    run = cells(name, "code")
    assert [cell["execution_count"] for cell in run] == list(range(1, len(run) + 1))
    outputs = [output for cell in run for output in cell["outputs"]]
    assert outputs
    assert not [each for each in outputs if each.get("name") == "stderr" or "traceback" in each]
    assert not any(cell["metadata"] for cell in run)
    assert prose(name).startswith("# ")
    assert not re.search(r"<Axes|\bat 0x|(?<![\w.])/(tmp|home|root|work|Users|var)/", shown(name))


@pytest.mark.parametrize("name", NAMES)
def test_links_between_notebooks_lead_somewhere(name):
    assert set(re.findall(r"\]\(([^/)]+)\.ipynb\)", prose(name))) <= set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_every_quantity_in_the_prose_is_one_that_a_cell_shows(name):
    cells_show = re.findall(NUMBER, f"{shown(name)} {code(name)}".replace("..", " "))
    figures = {float(figure.replace(",", "")) for figure in cells_show}

    def is_shown(quantity):
        half_step = 0.5001 * 10 ** -len(quantity.partition(".")[2])
        return any(abs(float(quantity.replace(",", "")) - each) <= half_step for each in figures)

    assert [each for each in QUANTITY.findall(prose(name)) if not is_shown(each)] == []
