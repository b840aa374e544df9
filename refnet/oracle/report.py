"""The result of a check or an audit: its failures, its counts and its JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Callable, NamedTuple

from refnet.oracle.catalog import RULES, is_warning
from refnet.oracle.findings import Finding
from refnet.oracle.junit import format_junit
from refnet.oracle.known import KnownDeviation
from refnet.oracle.profile import Json
from refnet.oracle.requests import DECLINED
from refnet.oracle.showing import (
    make_strict,
)
from refnet.oracle.summary import format_report

# This rule is reported first, because breaking it causes many other failures.
SHARED_STATE = "R16"


@dataclass(eq=False)
class Failure:
    """All the cases that fail for one cause, shown by the smallest such case.

    Attributes:
        rule: The number of the broken rule, such as `"E4"`.
        detail: A few words that distinguish this cause from other causes under the same
            rule, such as an activation's name. It may be empty.
        verdict: `"fault"`, `"departure"` or `"warning"`.
        request: The smallest failing request. It is None in an audit, and for a line of
            output that is not a reply.
        hint: A declaration that makes these cases pass, or None.
    """

    rule: str
    detail: str
    case: str  # the name of the case that was shrunk
    request: Json | None
    finding: Finding
    hint: Json | None = None
    is_departure: bool = False
    is_degenerate: bool = False  # whether only degenerate cases fail

    @property
    def verdict(self) -> str:
        if is_warning(self.rule):
            return "warning"
        return "departure" if self.is_departure else "fault"

    def title(self) -> str:
        return f"{self.rule} ({self.detail})" if self.detail else self.rule


class CaseResult(NamedTuple):
    name: str
    failures: list[Failure]  # including warnings
    skipped: str = ""  # why the case was not run
    held: frozenset[str] = frozenset()  # the rules that the case tested
    about: frozenset[str] = frozenset()  # the operation and the features that it needs

    @property
    def operation(self) -> str:
        return self.name.partition("/")[0]


class Report:
    """The result of `check` or `audit`.

    A report is true if `ok` is true, and printing it shows every failure and a summary.
    So a test can end with `assert report.ok, report`. You do not need to construct a
    report yourself.

    Args:
        name: The name of the implementation.
        facts: What was run, such as the seed. `to_json` includes these keys.
        results: The result of each case, or of each rule in an audit.
        gaps: Each rule that could have been checked, with the reason to give if it was
            not checked.
        deviations: The known deviations.
        declared: The declared operations and features, if all cases were run.

    Attributes:
        ok: True if something passed, nothing failed, no known deviation is stale, and
            the adapter did not decline every case of something that it declared.
            Warnings do not affect it.
        failures: The faults and departures, in the order in which to fix them.
            Iterating over this dict gives `Failure` objects, each with its `rule` and
            `verdict`. The values are the results of the cases that failed.
        warnings: The warnings, in the same form as `failures`.
        passed, failed: How many cases passed, and how many failed. An audit counts
            rules instead of cases.
        known: How many cases failed only because of known deviations.
        unsupported: How many cases were skipped, because the adapter declined them or
            did not declare what they need.
        unchecked: The numbers of the rules that were not checked.
        unjudged: A dict of each declared operation or feature that no case tested, with
            the reason.
        stale: The known deviations that no longer fail.
    """

    def __init__(
        self,
        name: str,
        facts: Json,
        results: list[CaseResult],
        gaps: dict[str, str],
        deviations: list[KnownDeviation],
        declared: Sequence[str] = (),
    ) -> None:
        self.name = name
        self.facts = facts
        self.results = results
        self.deviations = deviations
        self.rerun: Callable[[str], str | None] = lambda case: None
        counts = Counter(map(self.classify, results))
        self.passed = counts["passed"]
        self.failed = counts["failed"]
        self.known = counts["known"]
        self.unsupported = counts["unsupported"]

        self.failures: dict[Failure, list[CaseResult]] = {}  # faults and departures
        self.warnings: dict[Failure, list[CaseResult]] = {}
        # How many cases each known deviation excused.
        self.excused: Counter[KnownDeviation] = Counter()
        checked: set[str] = set()
        for result in results:
            checked |= result.held | {failure.rule for failure in result.failures}
            for failure in result.failures:
                self.excused.update(self.find_deviations(result, failure))
            for failure in self.list_unexcused(result):
                group = self.warnings if is_warning(failure.rule) else self.failures
                group.setdefault(failure, []).append(result)
        causes = sorted(
            self.failures, key=lambda f: (f.rule != SHARED_STATE, f.is_degenerate)
        )
        self.failures = {failure: self.failures[failure] for failure in causes}
        self.gaps = {rule: why for rule, why in gaps.items() if rule not in checked}
        self.unchecked = list(self.gaps)
        self.unjudged = find_unjudged(declared, results)
        unused = [
            e for e in deviations if not self.excused[e] and not is_warning(e.rule)
        ]
        self.stale = unused if declared else []
        declined = any(why.startswith(DECLINED) for why in self.unjudged.values())
        self.ok = self.passed > 0 and not (self.failed or self.stale or declined)

    def find_deviations(
        self, result: CaseResult, failure: Failure
    ) -> list[KnownDeviation]:
        where = (result.operation, failure.rule, failure.detail)
        return [deviation for deviation in self.deviations if deviation.covers(*where)]

    def list_unexcused(self, result: CaseResult) -> list[Failure]:
        return [
            each for each in result.failures if not self.find_deviations(result, each)
        ]

    def classify(self, result: CaseResult) -> str:
        """Name the count that a case belongs to."""
        if any(not is_warning(failure.rule) for failure in self.list_unexcused(result)):
            return "failed"
        if any(not is_warning(failure.rule) for failure in result.failures):
            return "known"
        return "unsupported" if result.skipped else "passed"

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        """Return the whole text, because pytest shows the repr when a test fails."""
        return format_report(self)

    def to_json(self) -> Json:
        """Return the report as the JSON object that `--json` prints.

        Returns:
            A dict with the `name`, `ok`, the counts `passed`, `failed`, `known` and
            `unsupported`, the same counts for each of the `operations`, and `failures`,
            `warnings`, `unchecked`, `unjudged` and `stale`. A check adds `seed` and
            `cases`. An audit adds `kind`, `lines` and `measured`.
        """
        operations: dict[str, Counter[str]] = {}
        for result in self.results:
            counter = operations.setdefault(result.operation, Counter())
            counter[self.classify(result)] += 1
        return {
            "name": self.name,
            **self.facts,
            "ok": self.ok,
            "passed": self.passed,
            "failed": self.failed,
            "unsupported": self.unsupported,
            "known": self.known,
            "operations": operations,
            "failures": [self.failure_to_json(*each) for each in self.failures.items()],
            "warnings": [self.failure_to_json(*each) for each in self.warnings.items()],
            "unchecked": self.unchecked,
            "unjudged": self.unjudged,
            "stale": [deviation._asdict() for deviation in self.stale],
        }

    def failure_to_json(self, failure: Failure, results: list[CaseResult]) -> Json:
        return {
            "rule": failure.rule,
            "detail": failure.detail,
            "verdict": failure.verdict,
            "rule_text": RULES[failure.rule].summarize(),
            "cases": [result.name for result in results],
            "problem": failure.finding.message,
            "differs": failure.finding.note,
            "request": make_strict(failure.request),
            "expected": make_strict(failure.finding.expected),
            "actual": make_strict(failure.finding.actual),
            "declare": failure.hint,
            "rerun": self.rerun(failure.case),
        }

    def to_junit(self) -> str:
        """Return the report as JUnit XML, which CI servers can display.

        Each case is a test. Unsupported cases and known deviations are skipped tests. A
        failure's `type` is its verdict, and warnings are in `system-out`.

        Returns:
            The text of the XML file.
        """
        return format_junit(self)


def find_unjudged(declared: Sequence[str], results: list[CaseResult]) -> dict[str, str]:
    """Map each declared name that no judged case needed to the reason."""
    judged = set().union(*(result.about for result in results if not result.skipped))
    unjudged = {}
    for name in [name for name in declared if name not in judged]:
        reasons = Counter(result.skipped for result in results if name in result.about)
        usual = "no case of the declared operations needs this"
        unjudged[name] = max(reasons, key=reasons.__getitem__, default=usual)
    return unjudged
