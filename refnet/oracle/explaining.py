"""Groups findings into failures, by finding each cause and its smallest case."""

from __future__ import annotations

import math
import re
from typing import Callable

from refnet.oracle.adapters import Channel
from refnet.oracle.catalog import get_family, list_traits
from refnet.oracle.findings import Finding, RateFinding
from refnet.oracle.hints import Asker, is_departure
from refnet.oracle.known import KnownDeviation
from refnet.oracle.mistakes import Mistake
from refnet.oracle.numbers import compute_tolerance
from refnet.oracle.profile import MAX_ACTIVATION_ERROR, Json, Profile
from refnet.oracle.report import Failure
from refnet.oracle.requests import (
    NETWORK_OPERATIONS,
    Unsupported,
    is_degenerate,
    read_graph,
)
from refnet.oracle.rules.evaluation import make_sweep
from refnet.oracle.rules.updates import find_mistakes
from refnet.oracle.section import Case, Trait
from refnet.oracle.shrinking import shrink_draft

# A smaller error is just the rounding of 32-bit floats.
MIN_ACTIVATION_ERROR = 1e-6
# If one step of shrinking makes an error this many times smaller, the smaller case
# shows a different bug.
MAX_ERROR_DROP = 100
# Traits that all cases have.
EVERY_CASE = [("E1", ""), ("L1", ""), ("B1", ""), ("D1", "")]


class Explainer:
    """Remembers the failures so far, and assigns each new finding to a failure."""

    def __init__(
        self, channel: Channel, profile: Profile, deviations: list[KnownDeviation]
    ):
        self.asker = Asker(channel)
        self.declared = profile
        # Includes the error of any approximate activation found so far.
        self.profile = profile
        self.deviations = deviations
        self.failures: dict[Trait, Failure] = {}
        self.cases: dict[Failure, list[Case]] = {}
        self.passed: dict[str, list[Case]] = {}  # by family of operations
        # The traits that were found to cause wrong answers, each with the operation in
        # which that was found. The key is the family, and whether the error was finite.
        self.blamed: dict[tuple[str, bool], dict[Trait, str]] = {}
        self.approximations: dict[tuple[str, str], Failure | None] = {}
        self.mistakes: list[Mistake] = []

    def explain(
        self, name: str, case: Case, request: Json, findings: list[Finding]
    ) -> list[Failure]:
        self.asker.is_lost = False
        if not findings:
            self.passed.setdefault(get_family(request["op"]), []).append(case)
        failures = []
        for finding in findings:
            if finding.rule is None:
                failures += self.explain_number(name, case, request, finding)
            else:
                failures.append(self.explain_rule(name, case, request, finding))
        for failure in failures:
            self.cases.setdefault(failure, []).append(case)
            failure.is_degenerate &= is_degenerate(case.draft)
        return list(dict.fromkeys(failures))

    def find_hints(self) -> None:
        self.asker.is_lost = False
        for failure, failed in self.cases.items():
            passed = self.passed.get(get_family(failed[0].draft["op"]), [])
            failure.hint = self.asker.find_hint(failure, failed, passed, self.declared)
            failure.is_departure = is_departure(failure.hint, self.declared)

    def record(
        self, cause: Trait, name: str, request: Json, finding: Finding
    ) -> Failure:
        failure = Failure(*cause, name, request, finding, is_degenerate=True)
        return self.failures.setdefault(cause, failure)

    def explain_rule(
        self, name: str, case: Case, request: Json, finding: Finding
    ) -> Failure:
        """Explain a finding that already names its rule."""
        assert finding.rule is not None
        cause = finding.rule, request["op"] if finding.rule == "P3" else finding.detail
        if cause not in self.failures and not isinstance(finding, RateFinding):
            request, finding = self.shrink_case(case, request, finding)
        return self.record(cause, name, request, finding)

    def explain_number(
        self, name: str, case: Case, request: Json, finding: Finding
    ) -> list[Failure]:
        """Explain a wrong number.

        The cause is an approximate activation, or a known mistake in a formula, or else
        the most specific trait of the smallest failing case.
        """
        approximations = self.find_approximations(name, request)
        if approximations and finding.error <= compute_tolerance(request, self.profile):
            return approximations

        op = request["op"]
        blamed = self.blamed.setdefault((get_family(op), finding.error < math.inf), {})
        traits = list_traits(request, self.profile)
        for trait in reversed(traits):
            if trait in blamed and self.may_explain(trait, op):
                return [self.failures[trait]]
        mistakes = find_mistakes(request, finding.actual, self.profile, self.mistakes)
        if mistakes:
            return self.explain_mistakes(name, case, request, finding, mistakes)
        # A trait that all cases have explains failures only in its own operation.
        # Otherwise a known deviation for it would hide every later fault.
        for trait in reversed(traits):
            if trait in blamed and (trait not in EVERY_CASE or blamed[trait] == op):
                return [self.failures[trait]]

        def gains_no_trait(smaller: Json, _: Finding) -> bool:
            return set(list_traits(smaller, self.profile)) <= set(traits)

        request, finding = self.shrink_case(case, request, finding, gains_no_trait)
        cause = list_traits(request, self.profile)[0]
        blamed[cause] = op
        return [self.record(cause, name, request, finding)]

    def may_explain(self, trait: Trait, op: str) -> bool:
        """Whether an earlier failure may also be the cause in this operation."""
        twin = f"{op}/{self.failures[trait].case.partition('/')[2]}"
        passed = self.passed.get(get_family(op), [])
        if trait in EVERY_CASE and any(
            f"{c.draft['op']}/{c.name}" == twin for c in passed
        ):
            return False  # The case of the same name passes in this operation.
        return not any(deviation.covers(op, *trait) for deviation in self.deviations)

    def explain_mistakes(
        self,
        name: str,
        case: Case,
        request: Json,
        finding: Finding,
        mistakes: list[Mistake],
    ) -> list[Failure]:
        def has_same_mistakes(smaller: Json, again: Finding) -> bool:
            fitting = find_mistakes(smaller, again.actual, self.profile, self.mistakes)
            return fitting == mistakes

        for mistake in mistakes:
            if mistake not in self.mistakes:
                least, found = self.shrink_case(
                    case, request, finding, has_same_mistakes
                )
                found.message = f"the answer {mistake.describe()}"
                self.record((mistake.rule, mistake.detail), name, least, found)
                self.mistakes.append(mistake)
        return [self.failures[mistake.rule, mistake.detail] for mistake in mistakes]

    def find_approximations(self, name: str, request: Json) -> list[Failure]:
        """Return the failures of the request's activations that are approximate."""
        if "rows" not in request:
            return []
        op = "predict" if request["op"] in NETWORK_OPERATIONS else "forward"
        activations = {
            node["activation"] for node in read_graph(request).list_free_nodes()
        }
        found = []
        for activation in sorted(activations):
            if (op, activation) not in self.approximations:
                self.approximations[op, activation] = self.probe_activation(
                    name, op, activation
                )
            found.append(self.approximations[op, activation])
        return [failure for failure in found if failure]

    def probe_activation(self, name: str, op: str, activation: str) -> Failure | None:
        """Test whether an activation is approximate. If it is, allow for its error."""
        case = Case(name, make_sweep(op, activation))
        try:
            request, evidence = self.asker.send_case(case, self.declared)
        except Unsupported:
            return None
        error = max([finding.error for finding in evidence.findings], default=0.0)
        if not MIN_ACTIVATION_ERROR < error <= MAX_ACTIVATION_ERROR / 2:
            return None
        # The sweep may miss the largest error, so double the error and round it up.
        digit = 10 ** math.floor(math.log10(2 * error))
        tolerance = float(f"{math.ceil(2 * error / digit) * digit:.1g}")
        request, finding = self.shrink_case(case, request, evidence.findings[0])
        finding.message = f"{activation} is approximate: its error is up to {error:.2g}"
        finding.advice = {"tolerance": max(tolerance, self.profile.activation_error)}
        self.profile = self.profile.with_declaration(finding.advice)
        return self.record(("E2", activation), name, request, finding)

    def shrink_case(
        self,
        case: Case,
        request: Json,
        finding: Finding,
        has_same_cause: Callable[[Json, Finding], bool] = lambda smaller, again: True,
    ) -> tuple[Json, Finding]:
        """Find the smallest request that fails in the same way, and its finding."""

        def still_fails(draft: Json) -> bool:
            nonlocal request, finding
            tried = Case(case.name, draft)
            try:
                smaller, evidence = self.asker.send_case(
                    tried, self.profile, stable=True
                )
            except Unsupported:
                return False
            for again in evidence.findings:
                if is_same_fault(again, finding) and has_same_cause(smaller, again):
                    request = smaller
                    finding = again
                    return True
            return False

        shrink_draft(case.draft, still_fails)
        return request, finding


def is_same_fault(again: Finding, finding: Finding) -> bool:
    """Whether a smaller case shows the same fault."""
    if isinstance(again, RateFinding):
        return False
    same_rule = (again.rule, again.detail) == (finding.rule, finding.detail)
    same_words = strip_numbers(again.message) == strip_numbers(finding.message)
    return same_rule and same_words and again.error >= finding.error / MAX_ERROR_DROP


def strip_numbers(message: str) -> str:
    return re.sub(r"-?\d[\d.,]*(e[-+]?\d+)?", "", message)
