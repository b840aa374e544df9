"""The search of `tune`: the given network, then samples of a fit, and some reviews."""

import pytest

import refnet
from refnet.search.tuning import Round, Tuning
from tests.search.samples import fan, get_weight, line


def start(score=5, minimize=False, deterministic=False):
    """A tuning of a line with weight 7, after its first round."""
    tuning = Tuning(refnet.decode(line(7.0)), 1, minimize)
    tuning.deterministic = deterministic
    tuning.ask(4)
    tuning.tell([score])
    return tuning


def test_a_round_prints_as_one_line():
    for part in ["round 1,200", "3.5", "9,000 evaluations"]:
        assert part in str(Round(1200, 9000, 3.5))


@pytest.mark.parametrize("genome, samples", [(line(), 6), (fan(3), 12)])
def test_a_round_has_the_usual_number_of_samples_for_the_parameters(genome, samples):
    """4 + 3 ln 2 is 6, and 4 + 3 ln 11 is 11, which is rounded up to whole pairs."""
    assert Tuning(refnet.decode(genome), 1, False).round_size == samples


def test_the_first_round_scores_a_copy_of_the_given_network():
    network = refnet.decode(line(7.0))
    tuning = Tuning(network, 1, False)
    refnet.set_parameters(network, [0, 0])
    assert list(map(get_weight, tuning.ask(4))) == [7]
    seed = tuning.draw_seed()
    first = tuning.tell([5])
    assert tuning.history == [first] == [Round(1, 1, 5)]
    assert (get_weight(first.network), first.leader.seed) == (7, seed)
    assert tuning.history[0].network is None


def test_the_first_fit_refines_the_given_network():
    (fit,) = start().fits
    assert (fit.kind, fit.strategy.mean) == ("refining", [0, 7])


def test_the_second_round_scores_the_given_network_again():
    tuning = start(score=5)
    assert list(map(get_weight, tuning.ask(4))) == [7]
    assert tuning.tell([3]) == Round(2, 2, 3)


@pytest.mark.parametrize("deterministic, reviews", [(False, [2, 12, 22]), (True, [])])
def test_one_round_in_ten_scores_the_finalists_again(deterministic, reviews):
    tuning = start(deterministic=deterministic)
    found = []
    for number in range(2, 24):
        count = len(tuning.ask(6))
        tuning.tell([number] * count)
        if count < 6:  # There are at most 5 finalists.
            found.append(number)
    assert found == reviews and tuning.finished == 23


@pytest.mark.parametrize("deterministic, places", [(False, 5), (True, 0)])
def test_a_deterministic_fitness_needs_no_finalists(deterministic, places):
    assert start(deterministic=deterministic).count_places() == places


@pytest.mark.parametrize("minimize, best, place", [(False, 8, 2), (True, 1, 1)])
def test_the_best_sample_takes_the_lead(minimize, best, place):
    tuning = start(5, minimize, deterministic=True)
    networks = tuning.ask(4)
    second = tuning.tell([4, 1, 8, 6])
    assert second == Round(2, 1 + 4, best)
    assert get_weight(second.network) == get_weight(networks[place])


def test_a_fit_that_stalls_is_followed_by_one_of_the_next_kind():
    tuning = start(deterministic=True)
    kinds = []
    for _ in range(6):  # A fit of 2 weights gets two windows of 3 rounds.
        tuning.tell([0] * len(tuning.ask(4)))
        kinds += [fit.kind for fit in tuning.fits]
    assert kinds == ["refining"] * 5 + ["bold"]
