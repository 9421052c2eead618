import pytest

from tests.readers.loadtests.samples import figures, only_run, runs_in, text_of

RESAVED = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces in the header": lambda text: text.replace("e-t", "e t").replace("_", " "),
    "code fence": lambda text: f"```csv\n{text}```\n",
    "capitals": str.upper,
    "title and blank rows": lambda text: "Load test\n\n" + text.replace("\n", "\n,,\n"),
    "quotes": lambda text: "".join(
        '"' + line.replace(",", '","') + '"\r\n' for line in text.splitlines()
    ),
}


@pytest.mark.parametrize("change", RESAVED)
@pytest.mark.parametrize(
    "fixture", ["hey-csv/flaky.csv", "ab-csv/plain.csv", "psrecord/with-io.csv"]
)
def test_csv_saved_again_reads_the_same(fixture, change):
    clean = only_run(fixture)
    (run,) = runs_in(RESAVED[change](text_of(fixture)))
    assert figures(run, *clean.metrics()) == figures(clean, *clean.metrics())
