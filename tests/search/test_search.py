"""What the searches of `evolve` and `tune` share: seeds, fits and probes."""

import math

import pytest

import refnet
from refnet import RefnetError
from refnet.search.finalists import Finalists
from refnet.search.fit import Fit
from refnet.search.scales import Probe, Scale
from refnet.search.search import BREEDING, STARTING, check_fitnesses
from tests.search.samples import BareSearch, fan, finalist, get_weight, line, veteran

NOISY = finalist(1, 5, [4, 6])


def test_fitnesses_may_be_any_numbers_in_order():
    numbers = check_fitnesses(iter([1, True, 2.5, -math.inf]))
    assert numbers == [1, 1, 2.5, -math.inf]
    assert {type(number) for number in numbers} == {float}


@pytest.mark.parametrize(
    "fitnesses, message",
    [
        ({0: 5, 1: 6}, "list.*dict"),
        ({5, 6}, "list.*set"),
        (1.0, "list.*float"),
        ([1, math.nan, 3], "network 1 .*number.* nan"),
        ([1, 2, None], "network 2 .*number.* None"),
        (["1", 2, 3], "network 0 .*number.* '1'"),
        ([[1.0], 2, 3], r"network 0 .*number.* \[1.0\]"),
        ([10**400, 2, 3], "network 0 .*number"),
    ],
)
def test_other_fitnesses_are_refused(fitnesses, message):
    with pytest.raises(RefnetError, match=message):
        check_fitnesses(fitnesses)


def test_a_score_is_the_fitness_negated_when_minimizing():
    assert BareSearch().to_score(3) == 3
    assert BareSearch(minimize=True).to_score(3) == -3


def test_a_new_search_has_no_goal_no_past_and_no_winner():
    search = BareSearch()
    assert (search.target, search.winner, search.deterministic) == (None, None, False)
    assert search.rounds == search.evaluations == search.failed_claims == 0
    assert search.contenders == search.tested == search.fits == search.probes == []
    assert search.scales == [Scale(0, 1)]


def test_each_seed_purpose_and_number_has_its_own_random_stream():
    def draw_all():
        return [
            BareSearch(seed=seed).make_rng(purpose, number).random()
            for seed in (1, 2)
            for purpose in (STARTING, BREEDING)
            for number in range(4)
        ]

    assert len(set(draw_all())) == 16
    assert draw_all() == draw_all()


def test_the_seed_for_the_fitness_changes_only_from_round_to_round():
    search = BareSearch()
    first = search.draw_seed()
    assert search.draw_seed() == first and first in range(2**31)
    search.end_round(1)
    assert search.draw_seed() != first


def test_the_winner_leads_until_the_next_round_ends():
    best, winner = veteran(1, 9), veteran(2, 5)
    search = BareSearch(best, winner)
    search.winner = winner
    assert search.get_leader() is winner
    search.end_round(1)
    assert search.winner is None and search.get_leader() is best


def test_rounds_and_evaluations_are_counted():
    search = BareSearch()
    search.end_round(16)
    search.end_round(4)
    assert (search.rounds, search.evaluations) == (2, 20)


@pytest.mark.parametrize(
    "leader, target, turns",
    [
        (veteran(1, 5), 9, "bold cautious bold cautious refining"),
        (NOISY, 9, "bold refining small bold small"),
        (NOISY, math.inf, "small small small small refining small small small bold"),
    ],
    ids=["no noise", "noise", "a goal that is a test"],
)
def test_the_kinds_of_fit_take_turns(leader, target, turns):
    search = BareSearch(leader)
    search.target = target
    expected = turns.split() * 2
    for _ in expected:
        search.start_fit(fan(1))
    assert [fit.kind for fit in search.fits] == expected


def test_only_a_refining_fit_starts_from_the_leader():
    search = BareSearch(veteran(7, 5))
    for _ in range(5):
        search.start_fit(fan(1))
    assert [fit.entry for fit in search.fits] == [fan(1)] * 4 + [line(7)]


def with_fits(*finalists, count=2):
    """A search whose fits have 0, 1, ... hidden units."""
    search = BareSearch(*finalists)
    search.fits = [
        Fit(fan(hidden), search.scales, "refining") for hidden in range(count)
    ]
    return search


def test_each_fit_gives_its_share_of_the_networks():
    networks = with_fits().ask_fits([2, 3])
    assert [network.size()[0] for network in networks] == [0, 0, 1, 1, 1]


def test_each_fit_is_told_its_share_and_the_best_becomes_the_newcomer():
    search = with_fits(veteran(1, 99), count=3)
    networks = search.ask_fits([2, 3, 2])
    assert search.tell_fits([2, 3, 2], [1, 2, 3, 8, 4, 6, 5], seed=7) == []
    assert [fit.progress for fit in search.fits] == [[2], [8], [6]]
    _, newcomer = search.finalists.queue
    assert (newcomer.picked, newcomer.seed) == (8, 7)
    assert refnet.parameters(newcomer.make_network()) == refnet.parameters(networks[3])


def test_a_fit_is_judged_by_its_latest_round_and_ends_when_it_stalls():
    search = with_fits(finalist(1, 3))
    flat, climbing = search.fits
    flat.progress = [1] * 5
    climbing.progress = [0, 0, 0, 1, 2]
    search.ask_fits([2, 2])
    assert search.tell_fits([2, 2], [0, 1, 0, 4], seed=0) == [flat]
    assert search.fits == [climbing]
    assert search.get_leader().picked == 4


def count_probes(search):
    networks = search.add_probes([refnet.decode(line(weight)) for weight in range(5)])
    assert list(map(get_weight, networks)) == [0, 1, 2, 3, 4]
    assert networks[5 - len(search.probes) :] == search.probes
    return sum(isinstance(network, Probe) for network in networks)


def test_the_last_three_networks_of_a_round_are_the_probes():
    assert count_probes(BareSearch()) == 3


@pytest.mark.parametrize(
    "leader, rows, probed",
    [
        (veteran(1, 5), [[0.0]], [0, 1, 2, 4, 8, 16, 32]),
        (NOISY, [[0.0]], [0, 1, 2, 4, 8, 16, 32, 48, 64]),
        (veteran(1, 5), [], [*range(66)]),
    ],
    ids=["the early rounds", "every 16th under noise", "all until a row is seen"],
)
def test_which_rounds_are_probed(leader, rows, probed):
    search = BareSearch(leader)
    search.rows = rows
    found = []
    for number in range(66):
        if count_probes(search):
            found.append(number)
        search.end_round(5)
    assert found == probed


def show_inputs(search, *inputs):
    (probe,) = search.add_probes([refnet.decode(line())])
    for x in inputs:
        probe.activate([x])
    search.end_round(1)


def test_the_rows_of_all_rounds_give_the_scales_and_the_fits_follow():
    search = with_fits(count=1)
    show_inputs(search, 1)
    show_inputs(search, 5)
    assert search.scales == [Scale(center=3, width=2)]
    assert search.fits[0].strategy.mean == [3, 2]  # Its bias is 0 and its weight 1.
    assert search.probes == []


def test_the_oldest_rows_are_forgotten():
    search = BareSearch()
    search.rows = [[x] for x in range(7 * 3 * 32)]  # 7 rounds of 3 full probes
    show_inputs(search, 9, 9)
    assert len(search.rows) == 7 * 3 * 32
    assert (search.rows[0], search.rows[-1]) == ([2], [9])


def test_when_the_fitness_has_changed_only_the_fresh_scores_count():
    search = with_fits(count=1)
    search.finalists = Finalists([finalist(1, 9, [8, 9]), finalist(2, 5)])
    search.contenders = [finalist(3, 0)]
    search.tested = [line(4)]
    (fit,) = search.fits
    fit.progress, fit.unclear = [8, 9], 2
    search.forget_scores([1, 2])
    assert search.finalists.queue == [veteran(1, 1), veteran(2, 2)]
    assert search.get_leader() == veteran(2, 2)
    assert search.contenders == search.tested == fit.progress == []
    assert fit.unclear == 0
