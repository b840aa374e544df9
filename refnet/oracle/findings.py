"""The results of judges, and the statistical test for rates."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from refnet.errors import RefnetError
from refnet.oracle.profile import Json

T = TypeVar("T")
FALSE_ALARM = 1e-9  # the highest chance that a right rate is reported as wrong
MANY_SAMPLES = 200  # A case needs this many samples to test a rate or a random choice.
RATE_DIGITS = 2  # the number of digits to which a measured rate is rounded


@dataclass(eq=False)
class Finding(Exception):
    """A broken rule."""

    rule: str | None  # None if only the smallest failing case can show which rule
    message: str
    expected: object = None
    actual: object = None
    detail: str = ""  # distinguishes the different causes under one rule
    error: float = math.inf  # the size of the error in a wrong number
    advice: Json | None = None  # a declaration that may explain the finding
    note: str = ""  # where the answer differs from the right answer


class RateFinding(Finding):
    """A finding that rests on all the samples of its case, which is never shrunk."""


class Evidence:
    """The rules that were tested, and the first finding for each rule and detail."""

    def __init__(self, *held: str, found: Finding | None = None) -> None:
        self.held = set(held)
        self.findings = [found] if found else []

    def add(self, finding: Finding) -> None:
        kinds = [(each.rule, each.detail) for each in self.findings]
        if (finding.rule, finding.detail) not in kinds:
            self.findings.append(finding)

    def judge_rate(
        self,
        rule: str,
        what: str,
        outcomes: Sequence[bool],
        *rates: float,
        setting: str = "",
        advice: Json | None = None,
        detail: str = "",
    ) -> None:
        """Add a finding unless some independent outcomes fit one of the rates.

        `what` names the outcomes that are true. If a `setting` gives the rate, the
        finding advises declaring the measured rate for that setting.
        """
        hits = sum(outcomes)
        draws = len(outcomes)
        if any(is_plausible(hits, draws, rate) for rate in rates):
            return
        if setting and hits:
            advice = {"settings": {setting: round(hits / draws, RATE_DIGITS)}}
        message = f"the share of {what} is wrong: {hits:,} of {draws:,}"
        expected = " or ".join(f"{rate:.1%}" for rate in rates)
        actual = f"{hits / draws:.1%}"
        self.add(RateFinding(rule, message, expected, actual, detail, advice=advice))

    def judge_signs(self, what: str, weights: Iterable[float]) -> None:
        """Add a warning unless about half of these random weights are negative."""
        negative = [weight < 0 for weight in weights]
        self.judge_rate("W2", f"{what} that are negative", negative, 0.5, detail=what)

    @contextmanager
    def catch_finding(self) -> Iterator[None]:
        """Add a finding that the block raises, so that judging can continue."""
        try:
            yield
        except Finding as finding:
            self.add(finding)


def require_count(items: list[T], count: int, name: str) -> list[T]:
    if len(items) != count:
        raise RefnetError(f"{name} must have {count} items, not {len(items)}")
    return items


def is_plausible(hits: int, draws: int, rate: float) -> bool:
    """Whether `hits` of `draws` can happen by chance at this rate.

    By Chernoff's bound, the chance of so large a deviation to one side is below
    exp(-surprise), where the surprise is `draws` times the Kullback-Leibler divergence
    of the observed rate from the given rate.
    """
    surprise = 0.0
    for count, chance in [(hits, rate), (draws - hits, 1.0 - rate)]:
        if count and chance <= 0:
            return False
        if count:
            surprise += count * (math.log(count / draws) - math.log(chance))
    return surprise <= math.log(2 / FALSE_ALARM)
