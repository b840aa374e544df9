"""The referee of refnet/evolution/winner.py: claims, trials, playoffs and verdicts."""

import itertools
import math

import pytest
from pytest import approx

from refnet import RefnetError
from refnet.evolution.budget import Budget
from refnet.evolution.scoring import Scorer
from refnet.evolution.winner import Referee
from tests.search.samples import BareSearch, finalist, get_weight, line, veteran


class Run:
    """A referee, and the calls that it makes.

    A network's fitness is its weight, or else the next of `scores`, which repeat.
    """

    def __init__(
        self,
        *finalists,
        goal=None,
        scores=None,
        budget=1000,
        spent=0,
        deterministic=False,
        minimize=False,
    ):
        self.scores = scores and itertools.cycle(scores)
        self.weights = []  # of the network in each call
        self.seeds = []
        self.search = BareSearch(*finalists, minimize=minimize)
        self.search.evaluations = spent
        scorer = Scorer(self.search, self.fitness, True, None)
        limit = Budget(scorer, budget, None)
        self.referee = Referee(self.search, scorer, limit, goal, deterministic)

    def fitness(self, network, seed):
        self.weights.append(get_weight(network))
        self.seeds.append(seed)
        return next(self.scores) if self.scores else get_weight(network)


class Passes:
    """A goal that is a test, which only the lines with these weights pass."""

    def __init__(self, *weights):
        self.weights = weights
        self.tested = []

    def __call__(self, network):
        self.tested.append(get_weight(network))
        return get_weight(network) in self.weights


# The goal


@pytest.mark.parametrize(
    "goal, minimize, target",
    [(None, False, None), (-3, False, -3), (3, True, -3), (Passes(), True, math.inf)],
)
def test_the_goal_becomes_the_target_score(goal, minimize, target):
    assert Run(goal=goal, minimize=minimize).search.target == target


@pytest.mark.parametrize("goal", [math.nan, math.inf, "3"])
def test_a_goal_must_be_a_finite_number(goal):
    with pytest.raises(RefnetError, match="goal"):
        Run(goal=goal)


# The budget


def test_a_run_goes_on_until_it_has_a_finalist():
    assert not Run(goal=0, budget=1).referee.judge_round(16)


@pytest.mark.parametrize(
    "budget, spent, deterministic, affordable",
    [
        (1000, 800, False, 200 - 140),
        (500, 300, False, 200 - 100),  # A fifth of this budget is less than 140.
        (1000, 800, True, 200),
    ],
)
def test_140_calls_are_held_back_to_confirm_the_winner(
    budget, spent, deterministic, affordable
):
    run = Run(veteran(1, 5), budget=budget, spent=spent, deterministic=deterministic)
    assert not run.referee.judge_round(affordable)
    assert run.referee.judge_round(affordable + 1)
    assert run.search.winner is None and run.weights == []


# Claims and trials


@pytest.mark.parametrize(
    "goal, has_claim", [(4, True), (4.01, False), (None, False), (Passes(1), False)]
)
def test_the_leader_claims_a_goal_that_its_mean_clears_by_a_standard_error(
    goal, has_claim
):
    leader = finalist(1, 9, [4, 8])  # The mean is 6, and its standard error is 2.
    assert Run(leader, goal=goal).referee.has_claim() == has_claim


def test_not_even_an_infinite_score_claims_a_goal_that_is_a_test():
    assert not Run(veteran(1, math.inf), goal=Passes()).referee.has_claim()


def test_with_a_deterministic_fitness_a_claim_needs_no_trial():
    leader = finalist(1, 5)
    run = Run(leader, goal=5, deterministic=True)
    assert run.referee.judge_round(16)
    assert run.referee.give_verdict() == (leader, 5, True)
    assert run.weights == []


def test_a_claim_wins_if_40_fresh_scores_are_on_target():
    leader = veteran(5, 9)
    run = Run(leader, goal=5)
    assert run.referee.judge_round(16)
    assert run.search.winner is leader
    assert len(run.seeds) == len(set(run.seeds)) == 40


def test_the_score_of_a_winner_is_the_mean_of_its_trial():
    leader = veteran(1, 99)
    run = Run(leader, goal=5, scores=[6, 8])
    run.referee.judge_round(16)
    assert run.referee.give_verdict() == (leader, 7, True)
    assert len(run.weights) == 40


@pytest.mark.parametrize(
    "scores, goal, is_on_target",
    [
        ([1, 1, 1, 7], 1, True),  # All are on target, though the mean is uncertain.
        ([1, 1, 1, 7], 1.01, False),
        ([1, 7, 7, 7], 2.5, True),  # The mean is 5.5, and its standard error is 1.5.
        ([1, 7, 7, 7], 2.51, False),
    ],
)
def test_a_trial_needs_every_score_or_the_mean_by_two_standard_errors(
    scores, goal, is_on_target
):
    assert Run(goal=goal).referee.is_on_target(scores) == is_on_target


@pytest.mark.parametrize("good, calls", [(0, 8), (8, 16), (16, 32), (32, 40)])
def test_a_trial_doubles_from_8_scores_and_ends_once_its_mean_is_too_low(good, calls):
    run = Run(veteran(1, 5), goal=5, scores=[5] * good + [4] * 40)
    assert not run.referee.judge_round(16)
    assert len(run.weights) == calls


def test_a_failed_trial_is_counted_and_its_scores_stay_with_the_finalist():
    lucky, steady = veteran(1, 9), veteran(4, 4)
    run = Run(lucky, steady, veteran(0, 0), goal=5, spent=100)
    assert not run.referee.judge_round(16)
    assert (lucky.scores, lucky.seed) == ([9] + [1] * 8, run.seeds[-1])
    assert (run.search.failed_claims, run.search.evaluations) == (1, 108)
    assert run.search.winner is None and run.search.get_leader() is steady


def test_after_a_failed_claim_the_next_leader_gets_its_trial_on_new_seeds():
    honest = veteran(6, 6)
    run = Run(veteran(1, 9), veteran(2, 8), honest, *[veteran(0, 0)] * 2, goal=5)
    assert run.referee.judge_round(16)
    assert run.search.winner is honest
    assert run.weights == [1] * 8 + [2] * 8 + [6] * 48
    assert len(set(run.seeds)) == len(run.seeds)


@pytest.mark.parametrize("failed, scores", [(0, 40), (1, 44), (25, 140), (26, 140)])
def test_each_failed_claim_makes_a_trial_4_scores_longer_up_to_140(failed, scores):
    run = Run(veteran(5, 5), goal=5)
    run.search.failed_claims = failed
    run.referee.judge_round(16)
    assert len(run.weights) == scores


@pytest.mark.parametrize("budget, solved", [(39, False), (40, True)])
def test_a_claim_that_cannot_afford_its_trial_ends_the_run_unsolved(budget, solved):
    run = Run(veteran(5, 5), goal=5, budget=budget)
    assert run.referee.judge_round(1)
    assert run.referee.give_verdict().solved == solved


# A goal that is a test


def contend(run, *weights):
    """End a generation with these contenders. Gives whether the run is over."""
    run.search.contenders = [finalist(weight, 0) for weight in weights]
    return run.referee.judge_round(16)


def test_a_generations_best_contender_wins_if_it_passes_the_test():
    run = Run(veteran(9, 9), goal=Passes(1, 2))
    assert contend(run, 1, 2)
    assert run.search.winner == finalist(1, 0)


def test_only_one_contender_is_tested_in_a_generation():
    test = Passes(2)
    run = Run(veteran(9, 9), goal=test)
    assert not contend(run, 1, 2)
    assert not run.referee.judge_round(16)
    assert test.tested == [1]
    assert (run.search.tested, run.search.contenders) == ([line(1)], [])


def test_a_contender_that_has_failed_is_not_tested_again():
    test = Passes()
    run = Run(veteran(9, 9), goal=test)
    for _ in range(4):
        assert not contend(run, 1, 2, 3)
    assert test.tested == [1, 2, 3]


def test_a_failure_is_forgotten_when_the_genome_no_longer_contends():
    run = Run(veteran(9, 9), goal=Passes())
    contend(run, 1)
    contend(run, 2)
    assert run.search.tested == [line(2)]


def test_the_winner_of_a_test_gets_40_fresh_scores_and_no_second_test():
    test = Passes(1)
    run = Run(veteran(9, 9), veteran(8, 8), goal=test)
    contend(run, 1)
    assert run.referee.give_verdict() == (finalist(1, 0), 1, True)
    assert (run.weights, test.tested) == ([1] * 40, [1])


@pytest.mark.parametrize("passing, solved", [(9, True), (1, False)])
def test_at_the_end_of_a_run_the_best_takes_the_test(passing, solved):
    assert (
        Run(veteran(9, 9), goal=Passes(passing)).referee.give_verdict().solved == solved
    )


def test_at_the_end_of_a_run_a_best_that_has_failed_is_not_tested_again():
    test = Passes()
    run = Run(veteran(9, 9), goal=test)
    contend(run, 9)
    assert not run.referee.give_verdict().solved
    assert test.tested == [9]


@pytest.mark.parametrize("answer", [0.5, None, "yes"])
def test_a_test_must_give_true_or_false(answer):
    with pytest.raises(RefnetError, match=f"True or False.*{answer}"):
        contend(Run(veteran(9, 9), goal=lambda network: answer), 1)


# The end of a run that has no winner


def test_the_playoff_goes_by_20_fresh_scores_and_its_winner_gets_40_more():
    run = Run(veteran(1, 9), veteran(2, 0))
    winner, score, solved = run.referee.give_verdict()
    assert (winner.genome, score, solved) == (line(2), 2, False)
    assert run.weights == [1] * 20 + [2] * 20 + [2] * 40


def test_the_playoff_is_on_the_same_seeds_and_the_last_scores_are_on_others():
    run = Run(veteran(1, 9), veteran(2, 0))
    run.referee.give_verdict()
    assert run.seeds[:20] == run.seeds[20:40]
    assert len(set(run.seeds)) == 20 + 40


def test_the_reported_score_owes_nothing_to_the_playoff():
    run = Run(veteran(1, 9), veteran(2, 0), scores=[50] * 20 + [0] * 20 + [3, 4] * 20)
    assert run.referee.give_verdict().score == approx(3.5)


def test_the_reported_score_owes_nothing_to_a_failed_trial():
    run = Run(veteran(1, 9), veteran(2, 2), veteran(0, 0), goal=5)
    run.referee.judge_round(16)
    winner, score, solved = run.referee.give_verdict()
    assert run.search.failed_claims == 1
    assert (winner.genome, score, solved) == (line(2), 2, False)


def test_the_verdict_leaves_the_search_as_it_is():
    run = Run(veteran(1, 9), veteran(2, 0))
    run.referee.give_verdict()
    assert run.search.finalists.queue == [veteran(1, 9), veteran(2, 0)]
    assert (run.search.winner, run.search.evaluations) == (None, 0)


@pytest.mark.parametrize(
    "finalists, budget, each, last",
    [
        (5, 140, 20, 40),
        (10, 1000, 10, 40),  # The playoff and the last scores share 140 calls.
        (5, 90, 10, 40),
        (5, 50, 5, 25),  # The last scores get at most half.
        (2, 4, 1, 2),
        (2, 3, 0, 3),  # There are too few calls for a playoff.
        (1, 1000, 0, 40),  # A single finalist needs none.
    ],
)
def test_a_small_budget_is_shared_by_the_playoff_and_the_last_scores(
    finalists, budget, each, last
):
    weights = range(finalists)
    run = Run(*[veteran(weight, weight) for weight in weights], budget=budget)
    run.referee.give_verdict()
    playoff = [weight for weight in weights for _ in range(each)]
    assert run.weights == playoff + [max(weights)] * last


@pytest.mark.parametrize("options", [{"deterministic": True}, {"spent": 1000}])
def test_without_fresh_scores_the_leader_wins_with_the_scores_that_it_has(options):
    leader = veteran(1, 9)
    run = Run(leader, veteran(2, 0), **options)
    assert run.referee.give_verdict() == (leader, 9, False)
    assert run.weights == []
