"""Formats a report as JUnit XML, which CI servers read."""

from __future__ import annotations

from typing import TYPE_CHECKING
from xml.etree import ElementTree

from refnet.oracle.catalog import RULES, is_warning
from refnet.oracle.requests import DECLINED
from refnet.oracle.showing import escape_text
from refnet.oracle.summary import describe_failure

if TYPE_CHECKING:
    from refnet.oracle.report import Report


def format_junit(report: Report) -> str:
    suite = ElementTree.Element("testsuite", name=escape_text(report.name))

    def add_case(name: str) -> ElementTree.Element:
        group = name.partition("/")[0]
        return ElementTree.SubElement(suite, "testcase", classname=group, name=name)

    def add_result(case: ElementTree.Element, tag: str, text: str, **more: str) -> None:
        attributes = {key: escape_text(value) for key, value in more.items()}
        ElementTree.SubElement(case, tag, attributes).text = escape_text(text)

    shown = report.failures | report.warnings
    texts = {each: describe_failure(report, each) for each in shown}
    for result in report.results:
        case = add_case(result.name)
        unexcused = report.list_unexcused(result)
        if failures := [each for each in unexcused if each in report.failures]:
            first = min(failures, key=lambda each: each.verdict != "fault")
            message = f"{first.title()}: {RULES[first.rule].summarize()}"
            text = "\n\n".join(texts[each] for each in failures)
            add_result(case, "failure", text, message=message, type=first.verdict)
        elif report.classify(result) == "known":
            excused = next(f for f in result.failures if not is_warning(f.rule))
            reason = report.find_deviations(result, excused)[0].reason
            add_result(case, "skipped", "", message=f"known deviation: {reason}")
        elif result.skipped:
            add_result(case, "skipped", "", message=result.skipped)
        if warnings := [texts[each] for each in unexcused if each in report.warnings]:
            add_result(case, "system-out", "\n\n".join(warnings))
    for stale in report.stale:
        message = "this known deviation no longer fails"
        add_result(add_case(f"known/{stale.rule}"), "failure", "", message=message)
    for name, why in report.unjudged.items():
        if why.startswith(DECLINED):
            add_result(
                add_case(f"declared/{name}"),
                "failure",
                "",
                message=f"never judged: {why}",
            )
    if not report.passed:
        add_result(add_case("check/passed"), "failure", "", message="nothing passed")
    suite.set("tests", str(len(suite)))
    suite.set("failures", str(len(suite.findall("*/failure"))))
    # Jenkins requires this attribute. An adapter that crashes counts as a failure.
    suite.set("errors", "0")
    suite.set("skipped", str(len(suite.findall("*/skipped"))))
    ElementTree.indent(suite)
    return ElementTree.tostring(suite, "unicode") + "\n"
