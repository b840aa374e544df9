"""Counts that grow through a run, and are tested after each generation."""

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

DOUBT = 0.01  # of children may be misread, as when two drawn weights are equal
TOKEN_RATE = 0.05  # What is not declared must still happen this often.
ENOUGH = 50  # children, to measure a rate


@dataclass
class Tally:
    hits: int = 0
    draws: int = 0
    expected: float = 0.0  # hits
    faulty: float = 0.0  # the hits that a typical fault would give

    def add(self, more: Tally) -> None:
        self.hits += more.hits
        self.draws += more.draws
        self.expected += more.expected
        self.faulty += more.faulty

    def rules_out(self, hits: int) -> bool:
        """Chernoff's bound holds for unequal chances too, at their mean."""
        return not is_plausible(hits, self.draws, self.expected / self.draws)


class Tallies(Evidence):
    """A rule counts as held once enough has been seen to convict a typical fault.

    Each `what` has the form "detail: what was counted".
    """

    def __init__(self) -> None:
        super().__init__()
        self.generation = 0
        self.tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
        self.measures: dict[tuple[str, str], Tally] = defaultdict(Tally)

    def at_least(
        self,
        rule: str,
        what: str,
        outcomes: Sequence[bool],
        rate: float,
        faulty: float | None = None,
    ) -> None:
        """`faulty` is a typical fault's rate. The default is half the right one."""
        faulty = rate / 2 if faulty is None else faulty
        draws = len(outcomes)
        tally = Tally(
            sum(outcomes), draws, max(rate, 0.0) * draws, max(faulty, 0.0) * draws
        )
        self.test(rule, what, "at least", tally)

    def at_most(
        self, rule: str, what: str, outcomes: Sequence[bool], rate: float
    ) -> None:
        """A typical fault's rate is halfway from the right one to 1."""
        draws = len(outcomes)
        expected = min(rate + DOUBT, 1.0) * draws
        tally = Tally(sum(outcomes), draws, expected, (expected + draws) / 2)
        self.test(rule, what, "at most", tally)

    def try_each(
        self,
        rule: str,
        what: str,
        births: Sequence[T],
        require: Callable[[T], None],
        excused: float = 0.0,
    ) -> None:
        """Judge the births that a log implies as those of a reply are judged.

        Such a birth may be misread, so only more than the `excused` share convicts.
        """
        broken = []
        for birth in births:
            try:
                require(birth)
                broken.append(False)
            except Finding:
                broken.append(True)
        self.at_most(rule, what, broken, excused)

    def test(self, rule: str, what: str, bound: str, more: Tally) -> None:
        tally = self.tallies[what, bound]
        tally.add(more)
        sign = 1 if bound == "at most" else -1

        def convicts(hits: int) -> bool:
            return sign * hits > sign * tally.expected and tally.rules_out(hits)

        if convicts(round(tally.faulty)):
            self.held.add(rule)
        if convicts(tally.hits):
            detail, _, counted = what.rpartition(": ")
            message = f"up to generation {self.generation}, {counted}: "
            message += f"{tally.hits:,} of {tally.draws:,}"
            expected = f"{bound} {tally.expected / tally.draws:.1%}"
            actual = f"{tally.hits / tally.draws:.1%}"
            self.add(RateFinding(rule, message, expected, actual, detail))

    def measure(self, setting: str, hits: int, chances: float, way: str = "") -> None:
        """`chances` is how many hits a rate of 1 would have given."""
        self.measures[setting, way].add(Tally(hits, 0, chances))

    def list_rates(self) -> dict[str, float]:
        """A rate that is measured in a second `way` is given only if the two agree."""
        rates: dict[str, float] = {}
        for (setting, way), tally in self.measures.items():
            if not way and tally.expected >= ENOUGH:
                rates[setting] = min(tally.hits / tally.expected, 1)
        for (setting, way), tally in self.measures.items():
            if way and setting in rates:
                draws = round(tally.expected)
                if draws < ENOUGH or not is_plausible(
                    tally.hits, draws, rates[setting]
                ):
                    del rates[setting]
        return {name: float(f"{rate:.{RATE_DIGITS}g}") for name, rate in rates.items()}
