"""A report as JUnit XML: what fails the run is a failure, and an unknown claim is an error."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from malpy.claims import Status
from malpy.claims.outcome import in_language
from malpy.claims.reporting.report import Report
from malpy.claims.reporting.wording import evidence
from malpy.model.settings import spelled
from malpy.specification import in_use
from malpy.support import formats
from malpy.support.messages import Language, message

_TAGS = {Status.REFUTED: "failure", Status.UNKNOWN: "error", Status.SKIPPED: "skipped"}


def junit(report: Report, lang: Language = "en") -> str:
    statuses = [Status.REFUTED if each.id in report.surprises else each.status for each in report.everything]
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
    for name, value in {"format": formats.REPORT.stamp, **in_use(report.rules.settings())}.items():
        SubElement(properties, "property", name=name, value=spelled(value))
    for result, status in zip(report.everything, statuses, strict=True):
        group = f"malpy.{result.claim.kind}"
        case = SubElement(suite, "testcase", classname=group, name=result.id, time=f"{result.seconds:.3f}")
        headline = f"{message(f'verify.{result.status}').text(lang)}: {result.claim.sentence(lang)}"
        text = "\n".join([headline, result.scope.text(lang), *evidence(result, lang)])
        if status in _TAGS:
            SubElement(case, _TAGS[status], message=headline).text = text
        else:
            SubElement(case, "system-out").text = text
        if result.output:
            SubElement(case, "system-err").text = in_language(result.output, lang)
    indent(root)
    return tostring(root, encoding="unicode", xml_declaration=False) + "\n"
