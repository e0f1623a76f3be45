"""Each built-in claim as a test. The selected ones run together, in `verify`'s own processes."""

import pytest

from malpy.claims import Status
from malpy.claims.catalogue import claims
from malpy.claims.reporting.report import Report
from malpy.claims.reporting.wording import evidence
from malpy.claims.verify import verify
from malpy.notation.rule_files import load_rules, read_settings
from malpy.support.errors import MalpyError


@pytest.fixture(scope="module")
def report(request: pytest.FixtureRequest) -> Report:
    tests = [item for item in request.session.items if isinstance(item, pytest.Function)]
    selected = [str(test.callspec.params["claim_id"]) for test in tests if test.function is test_claim]
    option = request.config.getoption
    try:
        rules = load_rules(option("rules", "standard"), **read_settings(option("set", [])))
    except MalpyError as error:
        pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
    return verify(rules, only=selected)


@pytest.mark.parametrize("claim_id", [claim.id for claim in claims()])
def test_claim(claim_id: str, report: Report) -> None:
    result = report[claim_id]
    said = "\n".join([f"{result.status}: {result.claim.sentence()}", *evidence(result, "en")])
    if result.status is Status.SKIPPED:
        pytest.skip(said)
    if result.status in (Status.REFUTED, Status.UNKNOWN):
        pytest.fail(said, pytrace=False)
