"""The best networks so far: who leads, who gets a place, and who has to leave."""

import math

import pytest
from pytest import approx

import refnet
from refnet.search.finalists import (
    Finalist,
    Finalists,
    average,
    mean_change,
    put_ties_last,
    standard_error,
)
from tests.search.samples import fan, finalist, get_weight, line, list_weights, veteran

INF = math.inf


@pytest.mark.parametrize(
    "scores, expected",
    [
        ([1, 2, 6], 3),
        ([7], 7),
        ([0.1] * 3, 0.1),  # Their sum over 3 would be 0.10000000000000002.
        ([1, INF], INF),
        ([INF, -INF], -INF),
    ],
)
def test_the_average(scores, expected):
    assert average(scores) == expected


@pytest.mark.parametrize(
    "scores, expected",
    [
        ([1, 7], 3),
        ([1, 1, 1, 7], 1.5),  # The deviation is 3, and there are 4 scores.
        ([5], 0),
        ([1, INF], 0),
        ([1e200, -1e200], 0),
    ],
)
def test_the_standard_error(scores, expected):
    assert standard_error(scores) == expected


def test_a_huge_constant_in_the_scores_does_not_change_their_standard_error():
    scores = [1e9 + score for score in (0.1, 0.2, 0.6)]  # Their variance is 0.07.
    assert standard_error(scores) == approx(math.sqrt(0.07 / 3), rel=1e-5)


def test_the_mean_change_is_from_each_score_to_the_next():
    assert mean_change([1, 4, 3]) == 2
    assert math.isnan(mean_change([1]))


def test_the_mean_change_goes_by_the_last_30_scores():
    assert mean_change([29] + [0] * 29) == 1
    assert mean_change([29] + [0] * 30) == 0


def test_the_score_for_which_a_finalist_was_picked_counts_only_until_it_has_others():
    assert finalist(1, picked=9).estimate_score() == 9
    assert finalist(1, picked=9, scores=[1, 3]).estimate_score() == 2


def test_a_finalist_remembers_its_last_30_scores_and_its_last_seed():
    old = finalist(1, 0, range(20))
    old.add_scores(range(20, 35), seed=7)
    assert (old.scores, old.seed) == (list(range(5, 35)), 7)


@pytest.mark.parametrize("entry", [fan(2), refnet.decode(fan(2))])
def test_a_finalist_may_be_a_genome_or_a_network(entry):
    either = Finalist(entry, "NEAT", 0, 0)
    assert either.count_genes() == 3 + 5
    assert either.size == (2, 5)
    assert either.make_network().activate([2]) == [6]
    assert either.make_network() is not either.make_network()


def test_finalists_are_scored_again_in_turns():
    first, second, third = finalist(1, 5), finalist(2, 5), finalist(3, 5)
    finalists = Finalists([first, second, third])
    assert list(map(get_weight, finalists.ask(2))) == [1, 2]
    finalists.tell([4, 6], seed=7)
    assert (first.scores, second.scores, third.scores) == ([4], [6], [])
    assert (first.seed, second.seed, third.seed) == (7, 7, 0)
    assert list(map(get_weight, finalists.ask(9))) == [3, 1, 2]


def test_with_no_finalists_there_is_no_leader():
    assert Finalists().leader is None
    with pytest.raises(AssertionError):
        Finalists().get_leader()


def test_the_noise_is_the_median_of_the_finalists_mean_changes():
    measured = [finalist(1, 0, [1]), finalist(2, 0, [2, 0]), finalist(3, 0, [99])]
    unmeasured = [finalist(4, 0), finalist(5, 0, [INF])]
    assert Finalists(measured + unmeasured).noise == 2
    assert Finalists(unmeasured).noise == 0


def test_without_noise_the_highest_score_leads_whatever_the_size():
    large = Finalist(fan(9), "NEAT", 5.001, 0)
    assert Finalists([veteran(1, 5), large]).get_leader() is large


def with_noise(noise):
    finalists = Finalists()
    finalists.noise = noise
    return finalists


@pytest.mark.parametrize("genome, price", [(line(), 2), (fan(2), 6)])
def test_each_doubling_of_the_genes_costs_half_the_noise(genome, price):
    """The genomes have 2 and 8 genes."""
    assert with_noise(4).price_size(Finalist(genome, "NEAT", 0, 0)) == price


@pytest.mark.parametrize(
    "scores, error",
    [
        ([], 5 * 4),  # The highest of many scores may be 5 times the noise too high.
        ([50] * 16, 4 / math.sqrt(16)),
        ([40, 60], 10),  # Its own standard error is larger than the noise suggests.
    ],
)
def test_the_lower_bound_is_the_mean_less_the_error_and_the_price(scores, error):
    assert with_noise(4).lower_bound(finalist(1, 50, scores)) == 50 - error - 2


def test_the_right_to_stay_goes_by_the_median_less_the_error_and_the_price():
    unlucky = finalist(1, 50, [50] * 15 + [-1000])
    assert with_noise(4).rate_staying(unlucky) == 50 - 1 - 2


def test_one_freak_high_score_does_not_make_a_leader():
    steady, lucky = finalist(1, 5, [5] * 4), finalist(2, 4, [4, 4, 4, 1000])
    assert Finalists([lucky, steady, veteran(3, 0)]).get_leader() is steady


def test_a_newcomer_needs_more_than_one_lucky_score():
    old, new = finalist(1, 5.0, [4.0, 6.0] * 8), finalist(2, 12.0)
    finalists = Finalists([old])
    finalists.add_newcomer(new, places=5)
    finalists.tell([5.0, 6.0], seed=0)
    assert finalists.get_leader() is old
    for score in [7.0, 5.0, 6.0] * 5:
        finalists.tell([5.0, score], seed=0)
    assert finalists.get_leader() is new
    assert new.estimate_score() == approx(6)


@pytest.mark.parametrize("score, has_place", [(3, False), (3.1, True)])
def test_a_score_has_to_beat_the_newcomer_but_not_the_veterans(score, has_place):
    finalists = Finalists([veteran(1, 9), finalist(2, 3)])
    assert finalists.has_place_for(score, places=5) == has_place


@pytest.mark.parametrize("score, has_place", [(9, False), (9.1, True)])
def test_with_no_places_a_score_has_to_beat_every_other(score, has_place):
    assert Finalists([veteran(1, 9)]).has_place_for(score, places=0) == has_place


@pytest.mark.parametrize(
    "places, staying",
    [(4, [1, 2, 3]), (3, [1, 3]), (2, [3]), (1, [3]), (0, [])],
)
def test_a_newcomer_replaces_the_last_newcomer_and_the_worst_veterans(places, staying):
    queue = [veteran(1, 20), veteran(2, 10), veteran(3, 30), finalist(4, 25)]
    finalists = Finalists(queue)
    finalists.add_newcomer(finalist(5, 40), places)
    assert list_weights(finalists.queue) == [*staying, 5]
    assert finalists.get_leader().picked == 40


def test_the_leader_stays_even_if_its_median_is_the_lowest():
    leader = finalist(1, 0, [0] * 16 + [10] * 14)
    finalists = Finalists([leader, veteran(2, 1), veteran(3, 2)])
    finalists.add_newcomer(finalist(4, 0), places=3)
    assert list_weights(finalists.queue) == [1, 3, 4]


def test_a_veteran_does_not_come_in_again_as_a_newcomer():
    finalists = Finalists([veteran(1, 5), finalist(2, 3)])
    finalists.add_newcomer(finalist(1, 9), places=5)
    assert list_weights(finalists.queue) == [1, 2]


def test_of_equal_contenders_all_but_the_first_go_last():
    scores = {1: 9, 2: 9, 3: 7, 4: 7, 5: 6}
    contenders = [finalist(weight, score) for weight, score in scores.items()]
    assert list_weights(put_ties_last(contenders)) == [1, 3, 5, 2, 4]
