"""Picking the winner of any search, and deciding whether it has reached the goal.

A search's scores may be lucky or outdated. So a result is reported only after fresh
scores, unless the user has passed `deterministic=True`.

claim    the leader has a claim if its recent scores reach the goal
trial    the fresh scores that confirm a claim, or refute it
playoff  fresh scores for every finalist, at the end of a run that missed the goal
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Callable, NamedTuple, Union

from refnet.errors import RefnetError, require_number
from refnet.evolution.budget import Budget
from refnet.evolution.scoring import Scorer
from refnet.network import Network
from refnet.rng import Rng
from refnet.search.finalists import Finalist, Finalists, average, standard_error
from refnet.search.search import CHOOSING, CLAIMING, Search

Test = Callable[[Network], bool]
Goal = Union[float, Test, None]

TRIAL = 40  # the number of fresh scores in a trial
LONGER = 4  # Each failed claim adds this many, or some claim would pass by luck.
BATCH = 8  # A trial starts with this many scores, so a hopeless claim ends early.
MARGIN = 2.0  # A trial's mean must exceed the goal by this many standard errors.
PLAYOFF = 20  # the number of scores for each finalist in a playoff
RESERVE = 140  # This many calls are held back for a playoff and a trial,
RESERVE_SHARE = 0.2  # but no more than this share of the budget.


class Verdict(NamedTuple):
    winner: Finalist
    score: float
    solved: bool


class Referee:
    """Ends a run at its goal or at the end of its budget, and names the winner."""

    def __init__(
        self,
        search: Search,
        scorer: Scorer,
        budget: Budget,
        goal: Goal,
        deterministic: bool,
    ) -> None:
        self.search = search
        search.deterministic = bool(deterministic)
        self.scorer = scorer
        self.budget = budget
        self.test = goal if callable(goal) else None
        self.trial: list[float] = []  # the scores of the latest trial
        if goal is None or callable(goal):
            search.target = None if goal is None else math.inf  # No score is enough.
        else:
            fitness = require_number("goal", goal, -math.inf)
            search.target = search.to_score(float(fitness))

    def judge_round(self, count: int) -> bool:
        """Judge any claim. Return True if the run is won or cannot afford a round."""
        search = self.search
        if not search.finalists.queue:
            return False
        if self.test is not None:
            self.test_contender(self.test)
        while search.winner is None and self.has_claim():
            if not search.confirms_scores:
                search.winner = search.get_leader()
            elif self.budget.count_calls_left() >= self.count_trial():
                self.judge_claim()
            else:
                return True
        left = self.budget.count_calls_left()
        reserve = min(RESERVE, RESERVE_SHARE * (self.scorer.calls + left))
        if not search.confirms_scores:
            reserve = 0
        return search.winner is not None or left - reserve < count

    def test_contender(self, test: Test) -> None:
        """Test a generation's best contender that has not failed before."""
        search = self.search
        if not search.contenders:
            return
        failed = [
            each.entry for each in search.contenders if each.entry in search.tested
        ]
        untested = [each for each in search.contenders if each.entry not in failed]
        if untested and passes_test(test, untested[0]):
            search.winner = untested[0]
        else:
            search.tested = failed + [each.entry for each in untested[:1]]
            search.contenders = []

    def has_claim(self) -> bool:
        leader = self.search.get_leader()
        target = self.search.target
        if target is None or self.test is not None:
            return False
        return leader.estimate_score() - standard_error(leader.scores) >= target

    def count_trial(self) -> int:
        return min(TRIAL + LONGER * self.search.failed_claims, RESERVE)

    def judge_claim(self) -> None:
        """Give the leader a trial. If it fails, the trial's scores become its own."""
        search = self.search
        leader = search.get_leader()
        needed = self.count_trial()
        self.run_trial(leader, needed, search.make_rng(CLAIMING, search.failed_claims))
        if self.is_on_target(self.trial):
            search.winner = leader
        else:
            leader.add_scores(self.trial, self.scorer.seed)
            search.finalists.choose_leader()
            search.failed_claims += 1
            search.evaluations = self.scorer.calls

    def run_trial(self, finalist: Finalist, needed: int, rng: Rng) -> None:
        assert self.search.target is not None
        self.trial = []
        while len(self.trial) < needed:
            times = min(max(BATCH, len(self.trial)), needed - len(self.trial))
            self.trial += self.scorer.repeat([finalist], times, rng)[0]
            if average(self.trial) < self.search.target:
                break

    def is_on_target(self, scores: list[float]) -> bool:
        target = self.search.target
        assert target is not None
        mean = average(scores) - MARGIN * standard_error(scores)
        return min(scores) >= target or mean >= target

    def give_verdict(self) -> Verdict:
        """Pick the winner, and measure its score.

        This does not change the search, so a resumed run gives the same results.
        """
        search = self.search
        winner = search.get_leader()
        solved = search.winner is not None
        scores = self.trial if solved else []
        if search.confirms_scores and not scores:
            rng = search.make_rng(CHOOSING, search.rounds)
            winner = winner if solved else self.hold_playoff(rng)
            # The scores that chose the winner are partly luck, so measure it again.
            times = int(min(TRIAL, self.budget.count_calls_left()))
            (scores,) = self.scorer.repeat([winner], times, rng)
        if self.test is not None and not solved and winner.entry not in search.tested:
            solved = passes_test(self.test, winner)
        score = average(scores) if scores else winner.estimate_score()
        return Verdict(winner, score, solved)

    def hold_playoff(self, rng: Rng) -> Finalist:
        """Choose the best finalist by fresh scores alone, all on the same seeds."""
        finalists = self.search.finalists.queue
        # Keep some calls for the winner's last scores, and share out the rest.
        left = min(self.budget.count_calls_left(), RESERVE)
        times = int(min((left - min(TRIAL, left / 2)) / len(finalists), PLAYOFF))
        if len(finalists) == 1 or not times:
            return self.search.get_leader()
        rescored = []
        for old, fresh in zip(finalists, self.scorer.repeat(finalists, times, rng)):
            rescored.append(replace(old, picked=fresh[0], scores=fresh))
        return Finalists(rescored).get_leader()


def passes_test(test: Test, finalist: Finalist) -> bool:
    verdict = test(finalist.make_network())
    if verdict not in (True, False):
        wrong = f"must give True or False, not {verdict!r:.40}"
        raise RefnetError(f"a goal that is a test {wrong}")
    return bool(verdict)
