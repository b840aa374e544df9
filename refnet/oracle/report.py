"""The verdicts: as counts, text and JSON."""

from __future__ import annotations

import json
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Callable, NamedTuple

from refnet.oracle.catalog import RULES, is_warning
from refnet.oracle.findings import Finding
from refnet.oracle.junit import write_junit
from refnet.oracle.known import Excuse
from refnet.oracle.profile import Json
from refnet.oracle.requests import DECLINED
from refnet.oracle.showing import printable, shown, strict, terse

VERDICTS = {
    "fault": "a fault",
    "departure": "a departure: another choice than the spec's, made consistently",
    "warning": "legal, but almost surely not meant",
}
SHARED_STATE = "R16"  # Its symptoms would otherwise be reported before it.
MOST_REASONS = 4  # shown, of those for which an adapter declined cases
WIDTH = 88  # of the summary's lines


@dataclass(eq=False)
class Failure:
    """One cause, as its smallest case shows it."""

    rule: str
    detail: str
    case: str  # the one that was shrunk
    request: Json | None
    finding: Finding
    hint: Json | None = None  # a declaration that explains all the answers
    is_departure: bool = False
    is_degenerate: bool = False  # whether only degenerate cases show it

    @property
    def verdict(self) -> str:
        if is_warning(self.rule):
            return "warning"
        return "departure" if self.is_departure else "fault"

    def title(self) -> str:
        return f"{self.rule} ({self.detail})" if self.detail else self.rule


class CaseResult(NamedTuple):
    name: str
    failures: list[Failure]  # warnings among them
    skipped: str = ""  # why the case was not run
    held: frozenset[str] = frozenset()  # rules
    about: frozenset[str] = frozenset()  # the operation and the features that it needs

    @property
    def operation(self) -> str:
        return self.name.partition("/")[0]


class Report:
    """True if there is no fault and no departure. `print` shows all of it."""

    def __init__(
        self,
        name: str,
        facts: Json,
        results: list[CaseResult],
        gaps: dict[str, str],
        excuses: list[Excuse],
        declared: Sequence[str] = (),
    ) -> None:
        """`gaps` has each rule that could be checked, with why it might not be.

        `declared` has the operations and features, if all cases were asked for.
        """
        self.name = name
        self.facts = facts
        self.results = results
        self.excuses = excuses
        self.rerun: Callable[[str], str | None] = lambda case: None
        counts = Counter(map(self.status, results))
        self.passed = counts["passed"]
        self.failed = counts["failed"]
        self.known = counts["known"]
        self.unsupported = counts["unsupported"]

        self.failures: dict[Failure, list[CaseResult]] = {}  # faults and departures
        self.warnings: dict[Failure, list[CaseResult]] = {}
        self.excused: Counter[Excuse] = Counter()  # with their numbers of cases
        checked: set[str] = set()
        for result in results:
            checked |= result.held | {failure.rule for failure in result.failures}
            for failure in result.failures:
                self.excused.update(self.excuses_for(result, failure))
            for failure in self.unexcused(result):
                group = self.warnings if is_warning(failure.rule) else self.failures
                group.setdefault(failure, []).append(result)
        causes = sorted(
            self.failures, key=lambda f: (f.rule != SHARED_STATE, f.is_degenerate)
        )
        self.failures = {failure: self.failures[failure] for failure in causes}
        self.gaps = {rule: why for rule, why in gaps.items() if rule not in checked}
        self.unchecked = list(self.gaps)
        self.unjudged = find_unjudged(declared, results)
        unused = [e for e in excuses if not self.excused[e] and not is_warning(e.rule)]
        self.stale = unused if declared else []
        declined = any(why.startswith(DECLINED) for why in self.unjudged.values())
        self.ok = self.passed > 0 and not (self.failed or self.stale or declined)

    def excuses_for(self, result: CaseResult, failure: Failure) -> list[Excuse]:
        where = (result.operation, failure.rule, failure.detail)
        return [excuse for excuse in self.excuses if excuse.covers(*where)]

    def unexcused(self, result: CaseResult) -> list[Failure]:
        return [each for each in result.failures if not self.excuses_for(result, each)]

    def status(self, result: CaseResult) -> str:
        if any(not is_warning(failure.rule) for failure in self.unexcused(result)):
            return "failed"
        if any(not is_warning(failure.rule) for failure in result.failures):
            return "known"
        return "unsupported" if result.skipped else "passed"

    def with_verdict(self, verdict: str) -> list[Failure]:
        return [f for f in self.failures | self.warnings if f.verdict == verdict]

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        """The whole text, since this is what pytest shows of a failed assertion."""
        failures = self.failures | self.warnings
        blocks = [*map(self.describe, failures), "\n".join(self.summary())]
        return printable("\n\n".join(blocks))

    def describe(self, failure: Failure) -> str:
        results = (self.failures | self.warnings)[failure]
        where = Counter(result.operation for result in results)
        cases = ", ".join(f"{count} in {op}" for op, count in where.items())
        if unrun := sum(bool(result.skipped) for result in results):
            cases += f" ({unrun} not run: the adapter kept failing)"
        hint = failure.hint and f"this passes if you declare {json.dumps(failure.hint)}"
        rows = {
            "verdict": VERDICTS[failure.verdict],
            "cases": cases if "cases" in self.facts else None,
            "problem": failure.finding.message,
            "differs": failure.finding.note or None,
            "request": terse(failure.request),
            "expected": failure.finding.expected,
            "actual": failure.finding.actual,
            "hint": hint,
            "rerun": self.rerun(failure.case),
        }
        word = "WARNING" if is_warning(failure.rule) else "FAILED"
        lines = [f"{word} {failure.title()}: {RULES[failure.rule].summarize()}"]
        lines += [shown(key, value) for key, value in rows.items() if value is not None]
        return "\n".join(lines)

    def summary(self) -> list[str]:
        lines = []
        for each in self.excuses:
            label = " ".join(filter(None, [each.rule, each.operation, each.detail]))
            if each in self.stale:
                advice = "take it off the known deviations"
                lines.append(f"STALE {label} no longer fails: {advice}")
            elif count := self.excused[each]:
                lines.append(f"known {label}, {count} cases: {each.reason}")
        reasons = [r.skipped for r in self.results if r.skipped.startswith(DECLINED)]
        for reason, count in Counter(reasons).most_common(MOST_REASONS):
            lines.append(f"{reason} ({count})")
        for name, value in self.facts.get("measured", {}).items():
            lines.append(f"measured {name}: {value:g}")
        for paragraph in self.describe_gaps():
            lines += textwrap.wrap(paragraph, WIDTH, subsequent_indent="  ")
        verdicts = [plural(len(self.with_verdict(each)), each) for each in VERDICTS]
        if "cases" in self.facts:
            known = f", {self.known} known" if self.known else ""
            scope = f"{self.passed} passed, {self.failed} failed{known}"
            scope += f" (seed {self.facts['seed']})"
        else:
            scope = f"{plural(self.passed, 'rule')} held over "
            scope += plural(self.facts["lines"], self.facts["kind"])
        if not self.passed:
            scope += ". Nothing passed, so this is no success"
        return [*lines, f"{self.name}: {', '.join(verdicts)}; {scope}"]

    def describe_gaps(self) -> Iterator[str]:
        """What was never judged, and why."""
        for why in dict.fromkeys(self.unjudged.values()):
            names = ", ".join(
                name for name in self.unjudged if self.unjudged[name] == why
            )
            label = "NEVER JUDGED" if why.startswith(DECLINED) else "never judged"
            yield f"{label}, though declared: {names} ({why})"
        for why in dict.fromkeys(self.gaps.values()):
            rules = [rule for rule in self.gaps if self.gaps[rule] == why]
            sections = groupby(
                rules, lambda rule: RULES[rule].section.replace("_", " ")
            )
            names = ", ".join(f"{name} ({' '.join(own)})" for name, own in sections)
            yield f"not checked, as {why}: {names}"

    def to_json(self) -> Json:
        operations: dict[str, Counter[str]] = {}
        for result in self.results:
            operations.setdefault(result.operation, Counter())[self.status(result)] += 1
        counts = {
            "ok": self.ok,
            "passed": self.passed,
            "failed": self.failed,
            "unsupported": self.unsupported,
            "known": self.known,
            "operations": operations,
            "failures": [self.entry(*each) for each in self.failures.items()],
            "warnings": [self.entry(*each) for each in self.warnings.items()],
            "unchecked": self.unchecked,
            "unjudged": self.unjudged,
            "stale": [excuse._asdict() for excuse in self.stale],
        }
        return {"name": self.name} | self.facts | counts

    def entry(self, failure: Failure, results: list[CaseResult]) -> Json:
        return {
            "rule": failure.rule,
            "detail": failure.detail,
            "verdict": failure.verdict,
            "rule_text": RULES[failure.rule].summarize(),
            "cases": [result.name for result in results],
            "problem": failure.finding.message,
            "differs": failure.finding.note,
            "request": strict(failure.request),
            "expected": strict(failure.finding.expected),
            "actual": strict(failure.finding.actual),
            "declare": failure.hint,
            "rerun": self.rerun(failure.case),
        }

    def to_junit(self) -> str:
        return write_junit(self)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def find_unjudged(declared: Sequence[str], results: list[CaseResult]) -> dict[str, str]:
    """Each declared name that no judged case needed, with the reason."""
    judged = set().union(*(result.about for result in results if not result.skipped))
    unjudged = {}
    for name in [name for name in declared if name not in judged]:
        reasons = Counter(result.skipped for result in results if name in result.about)
        usual = "no case of the declared operations needs it"
        unjudged[name] = max(reasons, key=reasons.__getitem__, default=usual)
    return unjudged
