"""What a judge finds, and the one statistical test."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeVar

from refnet.errors import RefnetError
from refnet.oracle.profile import Json

T = TypeVar("T")
FALSE_ALARM = 1e-9  # at most, for each rate tested
MANY = 200  # samples, with which a case can show a rate or a choice
RATE_DIGITS = 2  # of a measured rate


class Finding(Exception):
    """A broken rule. With None for the rule, the smallest failing case will tell."""

    def __init__(
        self,
        rule: str | None,
        message: str,
        expected: object = None,
        actual: object = None,
        detail: str = "",
        error: float = math.inf,
        advice: Json | None = None,
    ) -> None:
        super().__init__(message)
        self.rule = rule
        self.message = message
        self.expected = expected
        self.actual = actual
        self.detail = detail  # Tells apart the causes under one rule.
        self.error = error  # how wrong a number is
        self.advice = advice  # a declaration that may explain it
        self.note = ""  # where the answer differs from the right one


class RateFinding(Finding):
    """It rests on all the samples of its case, so a smaller case would show nothing."""


class Evidence:
    """The rules that were put to the test, and the first finding of each kind."""

    def __init__(self, *held: str, found: Finding | None = None) -> None:
        self.held = set(held)
        self.findings = [found] if found else []

    def add(self, finding: Finding | None) -> None:
        kinds = [(each.rule, each.detail) for each in self.findings]
        if finding and (finding.rule, finding.detail) not in kinds:
            self.findings.append(finding)


def require_count(items: list[T], count: int, name: str) -> list[T]:
    if len(items) != count:
        raise RefnetError(f"{name} must have {count} items, not {len(items)}")
    return items


def is_plausible(hits: int, draws: int, rate: float) -> bool:
    """Chernoff: so large a miss has a chance below exp(-draws * divergence), a side."""
    surprise = 0.0
    for count, chance in [(hits, rate), (draws - hits, 1.0 - rate)]:
        if count and chance <= 0:
            return False
        if count:
            surprise += count * (math.log(count / draws) - math.log(chance))
    return surprise <= math.log(2 / FALSE_ALARM)


def find_wrong_rate(
    rule: str, what: str, outcomes: Sequence[bool], *rates: float, setting: str = ""
) -> Finding | None:
    """Unless the independent outcomes fit one of the rates, which `setting` gives."""
    hits = sum(outcomes)
    draws = len(outcomes)
    if any(is_plausible(hits, draws, rate) for rate in rates):
        return None
    expected = " or ".join(f"{rate:.1%}" for rate in rates)
    message = f"{what}: {hits:,} of {draws:,}"
    finding = RateFinding(rule, message, expected, f"{hits / draws:.1%}")
    if setting and hits:
        finding.advice = {"settings": {setting: round(hits / draws, RATE_DIGITS)}}
    return finding


def find_lopsided(what: str, weights: Sequence[float]) -> Finding | None:
    """A warning, unless these new weights are negative as often as not."""
    negative = [weight < 0 for weight in weights]
    finding = find_wrong_rate("W2", f"{what} that are negative", negative, 0.5)
    if finding:
        finding.detail = what
    return finding
