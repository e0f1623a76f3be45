"""A report as JUnit XML: what fails the run is a failure, and an unknown claim is an error."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from malpy.claims import Status
from malpy.claims.outcome import in_language
from malpy.claims.reporting.report import Report, Result
from malpy.claims.reporting.wording import evidence
from malpy.model.settings import spelled
from malpy.specification import in_use
from malpy.support import formats
from malpy.support.messages import Language, message


def junit(report: Report, lang: Language = "en") -> str:
    tags = [_tag(result, report) for result in report.everything]
    totals = {
        "tests": str(len(tags) + len(report.unfinished)),
        "failures": str(tags.count("failure")),
        "errors": str(tags.count("error") + len(report.unfinished)),
        "time": f"{report.seconds:.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, name="malpy verify", skipped=str(tags.count("skipped")))
    properties = SubElement(suite, "properties")
    for name, value in {"format": formats.REPORT.stamp, **in_use(report.rules.settings())}.items():
        SubElement(properties, "property", name=name, value=spelled(value))
    for result, tag in zip(report.everything, tags, strict=True):
        group = f"malpy.{result.claim.kind}"
        case = SubElement(suite, "testcase", classname=group, name=result.id, time=f"{result.seconds:.3f}")
        headline = f"{message(f'verify.{result.status}').text(lang)}: {result.claim.sentence(lang)}"
        text = "\n".join([headline, result.scope.text(lang), *evidence(result, lang, in_full=True)])
        SubElement(case, tag, {} if tag == "system-out" else {"message": headline}).text = text
        if result.output:
            SubElement(case, "system-err").text = in_language(result.output, lang)
    for claim_id in report.unfinished:
        case = SubElement(suite, "testcase", classname="malpy.unfinished", name=claim_id)
        SubElement(case, "error", message=message("verify.not_run").text(lang))
    indent(root)
    return tostring(root, encoding="unicode", xml_declaration=False) + "\n"


def _tag(result: Result, report: Report) -> str:
    if result.fails or result.id in report.surprises:
        return "failure"
    if result.is_unsettled:
        return "error"
    return "skipped" if result.status is Status.SKIPPED else "system-out"
