"""Counts that add up through a run, and are tested after each generation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Callable

from refnet.oracle.findings import (
    RATE_DIGITS,
    Evidence,
    Finding,
    RateFinding,
    T,
    is_plausible,
)

# The share of children whose parents may be misread, as when two random weights are
# equal.
MISREAD = 0.01
# If a rate is not declared, the event must still happen this often.
MINIMAL_RATE = 0.05
MIN_MEASURED = 50  # the number of children that is needed to measure a rate


@dataclass
class Tally:
    hits: int = 0
    draws: int = 0
    expected: float = 0.0  # the hits that a correct implementation would give
    faulty: float = 0.0  # the hits that a typical fault would give

    def add(self, more: Tally) -> None:
        self.hits += more.hits
        self.draws += more.draws
        self.expected += more.expected
        self.faulty += more.faulty

    def rules_out(self, hits: int) -> bool:
        """Whether a number of hits is too far from the expected number to be chance.

        Chernoff's bound also holds for draws with unequal chances, at their mean
        chance.
        """
        return not is_plausible(hits, self.draws, self.expected / self.draws)


class Tallies(Evidence):
    """Evidence from a run, in which rates are tested across generations.

    A rule counts as held once there are enough draws to detect a typical fault. Each
    `what` argument has the form "detail: what was counted", in which the detail is
    optional.
    """

    def __init__(self) -> None:
        super().__init__()
        self.generation = 0
        self.tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
        self.measures: dict[tuple[str, str], Tally] = defaultdict(Tally)

    def require_at_least(
        self,
        rule: str,
        what: str,
        outcomes: Sequence[bool],
        rate: float,
        faulty: float | None = None,
    ) -> None:
        """Require a minimum rate.

        `faulty` is the rate of a typical fault. The default is half the right rate.
        """
        faulty = rate / 2 if faulty is None else faulty
        draws = len(outcomes)
        tally = Tally(
            sum(outcomes), draws, max(rate, 0.0) * draws, max(faulty, 0.0) * draws
        )
        self.test_tally(rule, what, "at least", tally)

    def require_at_most(
        self, rule: str, what: str, outcomes: Sequence[bool], rate: float
    ) -> None:
        """Require a maximum rate. A typical fault's rate is halfway from it to 1."""
        draws = len(outcomes)
        expected = min(rate + MISREAD, 1.0) * draws
        tally = Tally(sum(outcomes), draws, expected, (expected + draws) / 2)
        self.test_tally(rule, what, "at most", tally)

    def judge_births(
        self,
        rule: str,
        what: str,
        births: Sequence[T],
        require: Callable[[T], None],
        excused: float = 0.0,
    ) -> None:
        """Judge the births in a log with a function that also judges births in replies.

        The parents of a logged birth may be misread. So the rule is broken only if the
        function rejects more than the `excused` share of the births.
        """
        broken = []
        for birth in births:
            try:
                require(birth)
                broken.append(False)
            except Finding:
                broken.append(True)
        self.require_at_most(rule, what, broken, excused)

    def test_tally(self, rule: str, what: str, bound: str, more: Tally) -> None:
        """Add to a tally, and test it. The bound is "at least" or "at most"."""
        tally = self.tallies[what, bound]
        tally.add(more)
        sign = 1 if bound == "at most" else -1

        def is_violation(hits: int) -> bool:
            return sign * hits > sign * tally.expected and tally.rules_out(hits)

        if is_violation(round(tally.faulty)):
            self.held.add(rule)
        if is_violation(tally.hits):
            detail, _, counted = what.rpartition(": ")
            amount = "too many" if bound == "at most" else "too few"
            message = (
                f"up to generation {self.generation}, there are {amount} {counted}: "
                f"{tally.hits:,} of {tally.draws:,}"
            )
            expected = f"{bound} {tally.expected / tally.draws:.1%}"
            actual = f"{tally.hits / tally.draws:.1%}"
            self.add(RateFinding(rule, message, expected, actual, detail))

    def measure(self, setting: str, hits: int, chances: float, way: str = "") -> None:
        """Add to the estimate of a rate.

        `chances` is the number of hits at a rate of 1.
        """
        self.measures[setting, way].add(Tally(hits, 0, chances))

    def list_rates(self) -> dict[str, float]:
        """Return the measured rates.

        A rate that is also measured in a second `way` is returned only if the two
        estimates agree.
        """
        rates: dict[str, float] = {}
        for (setting, way), tally in self.measures.items():
            if not way and tally.expected >= MIN_MEASURED:
                rates[setting] = min(tally.hits / tally.expected, 1)
        for (setting, way), tally in self.measures.items():
            if way and setting in rates:
                draws = round(tally.expected)
                is_close = is_plausible(tally.hits, draws, rates[setting])
                if draws < MIN_MEASURED or not is_close:
                    del rates[setting]
        return {name: float(f"{rate:.{RATE_DIGITS}g}") for name, rate in rates.items()}
