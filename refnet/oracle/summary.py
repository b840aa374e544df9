"""A report as text: a block for each failure, and then a summary."""

from __future__ import annotations

import json
import textwrap
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from refnet.oracle.catalog import RULES, is_warning
from refnet.oracle.requests import DECLINED
from refnet.oracle.showing import drop_defaults, escape_text, format_row
from refnet.pictures.markup import format_count

if TYPE_CHECKING:
    from refnet.oracle.report import Failure, Report

VERDICTS = {
    "fault": "a fault",
    "departure": "a departure: a consistent choice that differs from the specification",
    "warning": "legal, but almost certainly not intended",
}
# How many of an adapter's reasons for declining cases are shown.
MOST_REASONS = 4
WIDTH = 88  # the longest line of the summary


def format_report(report: Report) -> str:
    failures = report.failures | report.warnings
    blocks = [describe_failure(report, failure) for failure in failures]
    blocks.append("\n".join(summarize(report)))
    return escape_text("\n\n".join(blocks))


def describe_failure(report: Report, failure: Failure) -> str:
    results = (report.failures | report.warnings)[failure]
    where = Counter(result.operation for result in results)
    cases = ", ".join(f"{count} in {op}" for op, count in where.items())
    if unrun := sum(bool(result.skipped) for result in results):
        cases += f" ({unrun} not run: the adapter kept failing)"
    hint = failure.hint and f"this passes if you declare {json.dumps(failure.hint)}"
    rows = {
        "verdict": VERDICTS[failure.verdict],
        "cases": cases if "cases" in report.facts else None,
        "problem": failure.finding.message,
        "differs": failure.finding.note or None,
        "request": drop_defaults(failure.request),
        "expected": failure.finding.expected,
        "actual": failure.finding.actual,
        "hint": hint,
        "rerun": report.rerun(failure.case),
    }
    word = "WARNING" if is_warning(failure.rule) else "FAILED"
    lines = [f"{word} {failure.title()}: {RULES[failure.rule].summarize()}"]
    lines += [
        format_row(key, value) for key, value in rows.items() if value is not None
    ]
    return "\n".join(lines)


def summarize(report: Report) -> list[str]:
    lines = []
    for each in report.deviations:
        label = " ".join(filter(None, [each.rule, each.operation, each.detail]))
        if each in report.stale:
            lines.append(
                f"STALE {label} no longer fails: remove it from the known deviations"
            )
        elif count := report.excused[each]:
            lines.append(f"known {label}, {count} cases: {each.reason}")
    reasons = [r.skipped for r in report.results if r.skipped.startswith(DECLINED)]
    for reason, count in Counter(reasons).most_common(MOST_REASONS):
        lines.append(f"{reason} ({count})")
    for name, value in report.facts.get("measured", {}).items():
        lines.append(f"measured {name}: {value:g}")
    for paragraph in describe_gaps(report):
        lines += textwrap.wrap(paragraph, WIDTH, subsequent_indent="  ")
    counts = Counter(each.verdict for each in report.failures | report.warnings)
    verdicts = [format_count(counts[verdict], verdict) for verdict in VERDICTS]
    if "cases" in report.facts:
        known = f", {report.known} known" if report.known else ""
        seed = report.facts["seed"]
        scope = f"{report.passed} passed, {report.failed} failed{known} (seed {seed})"
    else:
        scope = f"{format_count(report.passed, 'rule')} held over "
        scope += format_count(report.facts["lines"], report.facts["kind"])
    if not report.passed:
        scope += ". Nothing passed, so the result is a failure"
    return [*lines, f"{report.name}: {', '.join(verdicts)}; {scope}"]


def describe_gaps(report: Report) -> Iterator[str]:
    """Say what was not judged, and why."""
    for why in dict.fromkeys(report.unjudged.values()):
        names = ", ".join(
            name for name in report.unjudged if report.unjudged[name] == why
        )
        label = "NEVER JUDGED" if why.startswith(DECLINED) else "never judged"
        yield f"{label}, although declared: {names} ({why})"
    for why in dict.fromkeys(report.gaps.values()):
        rules = [rule for rule in report.gaps if report.gaps[rule] == why]
        sections = groupby(rules, lambda rule: RULES[rule].section.replace("_", " "))
        names = ", ".join(f"{name} ({' '.join(own)})" for name, own in sections)
        yield f"not checked, because {why}: {names}"
