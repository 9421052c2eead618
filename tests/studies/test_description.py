import json

import pytest

from rrbstats import UsageError, render, studies


@pytest.mark.parametrize("name", studies.names())
def test_every_study_is_credited_and_fits_a_terminal(name):
    study = studies.about(name)
    assert study.author in study._repr_html_()
    assert study.sources
    assert study.claims
    assert max(map(len, repr(study).splitlines())) <= 80
    assert json.loads(render(study, format="json"))["title"] == study.title


def test_claims_sit_beside_their_findings():
    table = studies.claims("sleepy-gc", ("cannot be checked", "a < b"), ("does not hold", "two"))
    first, second = table.to_records()
    assert first["claim"].startswith("Sleepy GC has no detectable effect")
    assert (second["found"], second["judgement"]) == ("two", "does not hold")
    assert "a &lt; b" in table._repr_html_()
    assert "found      two" in repr(table)


def test_no_claim_can_be_passed_over():
    with pytest.raises(UsageError, match="makes 2 claims, not 1"):
        studies.claims("sleepy-gc", ("holds", ""))


def test_a_judgement_is_one_of_four():
    with pytest.raises(UsageError, match="unknown judgement 'true'"):
        studies.claims("sleepy-gc", ("true", ""), ("holds", ""))
