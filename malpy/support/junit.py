"""Writes JUnit XML, which CI servers show as a list of tests."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

Trouble = Literal["failure", "error", "skipped"]


class JUnitCase(NamedTuple):
    """One that passed has no `trouble`. `printed` is what it wrote to standard error."""

    group: str
    name: str
    trouble: Trouble | None
    headline: str
    details: Sequence[str] = ()
    seconds: float = 0.0
    printed: str = ""


def junit_xml(name: str, properties: Mapping[str, str], cases: Sequence[JUnitCase], seconds: float) -> str:
    troubles = Counter(case.trouble for case in cases)
    totals = {
        "tests": str(len(cases)),
        "failures": str(troubles["failure"]),
        "errors": str(troubles["error"]),
        "time": f"{seconds:.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, name=name, skipped=str(troubles["skipped"]))
    listed = SubElement(suite, "properties")
    for key, value in properties.items():
        SubElement(listed, "property", name=key, value=value)
    for case in cases:
        test = SubElement(suite, "testcase", classname=case.group, name=case.name, time=f"{case.seconds:.3f}")
        said = SubElement(
            test, case.trouble or "system-out", {"message": case.headline} if case.trouble else {}
        )
        said.text = "\n".join([case.headline, *case.details])
        if case.printed:
            SubElement(test, "system-err").text = case.printed
    indent(root)
    return tostring(root, encoding="unicode") + "\n"
