"""A report as JUnit XML: a refuted claim is a failure, and an unknown one an error."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from malpy.claims import Status
from malpy.claims.outcome import in_language
from malpy.model.settings import spelled
from malpy.support.messages import Language, message
from malpy.verification.report import FORMAT, Report
from malpy.verification.wording import evidence

_TAGS = {Status.REFUTED: "failure", Status.UNKNOWN: "error", Status.SKIPPED: "skipped"}


def junit(report: Report, lang: Language = "en") -> str:
    statuses = [result.status for result in report.everything]
    totals = {
        "tests": str(len(statuses)),
        "failures": str(statuses.count(Status.REFUTED)),
        "errors": str(statuses.count(Status.UNKNOWN)),
        "skipped": str(statuses.count(Status.SKIPPED)),
        "time": f"{report.seconds:.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, name="malpy verify")
    properties = SubElement(suite, "properties")
    for name, value in {"format": FORMAT, **report.rules.settings()}.items():
        SubElement(properties, "property", name=name, value=spelled(value))
    for result in report.everything:
        group = f"malpy.{result.claim.kind}"
        case = SubElement(suite, "testcase", classname=group, name=result.id, time=f"{result.seconds:.3f}")
        headline = f"{message(f'verify.{result.status}').text(lang)}: {result.claim.sentence(lang)}"
        text = "\n".join([headline, result.scope.text(lang), *evidence(result, lang)])
        if result.status in _TAGS:
            SubElement(case, _TAGS[result.status], message=headline).text = text
        else:
            SubElement(case, "system-out").text = text
        if result.output:
            SubElement(case, "system-err").text = in_language(result.output, lang)
    indent(root)
    return tostring(root, encoding="unicode", xml_declaration=False) + "\n"
