"""The result of `conform` as two tests, one of single positions and one of matches."""

import json

from malpy.interop.conformance.conform import Conformance
from malpy.model.settings import spelled
from malpy.specification import in_use
from malpy.support.junit import JUnitCase, junit_xml
from malpy.support.messages import Language, message, printable

_GROUP = "malpy.conform"


def junit(result: Conformance, lang: Language = "en") -> str:
    outcome = _outcome(result, lang)
    if outcome.name == "matches":
        cases = [JUnitCase(_GROUP, "rounds", None, message("conform.rounds_right").text(lang)), outcome]
    else:
        why = message("conform.rounds_first" if outcome.trouble else "conform.no_matches")
        cases = [outcome, JUnitCase(_GROUP, "matches", "skipped", why.text(lang))]
    settings = {name: spelled(value) for name, value in in_use(result.rules.settings()).items()}
    return junit_xml("malpy conform", {"seed": str(result.seed), **settings}, cases, result.seconds)


def _outcome(result: Conformance, lang: Language) -> JUnitCase:
    """Of the last test that was reached."""
    summary = result.summary().text(lang)
    if mismatch := result.mismatch:
        name = "matches" if mismatch.question.to_json()["ask"] == "match" else "rounds"
        facts = mismatch.to_json(lang)
        details = [summary, *(f"{key}: {json.dumps(facts[key])}" for key in ("asked", "expected", "got"))]
        return JUnitCase(_GROUP, name, "failure", f"{mismatch.rule}: {facts['text']}", details)
    if failure := result.failure:
        name = "matches" if failure.asked["ask"] == "match" else "rounds"
        details, printed = [summary, json.dumps(failure.asked)], "\n".join(map(printable, failure.stderr))
        return JUnitCase(_GROUP, name, "error", failure.said.text(lang), details, printed=printed)
    return JUnitCase(_GROUP, "matches" if result.matches else "rounds", None, summary)
