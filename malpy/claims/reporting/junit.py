"""A report as JUnit XML: what fails the run is a failure, and an unknown claim is an error."""

from malpy.claims import Status
from malpy.claims.outcome import in_language
from malpy.claims.reporting.report import Report, Result
from malpy.claims.reporting.wording import evidence
from malpy.model.settings import spelled
from malpy.specification import in_use
from malpy.support import formats
from malpy.support.junit import JUnitCase, Trouble, junit_xml
from malpy.support.messages import Language, message


def junit(report: Report, lang: Language = "en") -> str:
    not_run = message("verify.not_run").text(lang)
    cases = [_case(result, report, lang) for result in report.everything]
    cases += [JUnitCase("malpy.unfinished", claim_id, "error", not_run) for claim_id in report.unfinished]
    settings = {name: spelled(value) for name, value in in_use(report.rules.settings()).items()}
    return junit_xml("malpy verify", {"format": formats.REPORT.stamp, **settings}, cases, report.seconds)


def _case(result: Result, report: Report, lang: Language) -> JUnitCase:
    return JUnitCase(
        group=f"malpy.{result.claim.kind}",
        name=result.id,
        trouble=_trouble(result, report),
        headline=f"{message(f'verify.{result.status}').text(lang)}: {result.claim.sentence(lang)}",
        details=[result.scope.text(lang), *evidence(result, lang, in_full=True)],
        seconds=result.seconds,
        printed=in_language(result.output, lang) if result.output else "",
    )


def _trouble(result: Result, report: Report) -> Trouble | None:
    if result.fails or result.id in report.surprises:
        return "failure"
    if result.is_unsettled:
        return "error"
    return "skipped" if result.status is Status.SKIPPED else None
