"""One fit: how it starts, what it learns from a round, and when it has stalled."""

import copy
import math

import pytest
from pytest import approx

import refnet
from refnet.rng import Rng
from refnet.search.finalists import Finalist
from refnet.search.fit import Fit
from refnet.search.scales import Scale
from tests.search.samples import fan, line


def test_a_refining_fit_starts_from_the_weights_as_they_are():
    assert Fit(line(7.0, bias=1.0), [Scale()], "refining").strategy.mean == [1, 7]


@pytest.mark.parametrize("kind", ["bold", "cautious", "small"])
def test_other_fits_start_from_weights_with_a_root_mean_square_of_a_quarter(kind):
    fit = Fit(line(7.0, bias=1.0), [Scale()], kind)  # The root mean square is 5.
    assert fit.strategy.mean == fit.best == approx([1 / 20, 7 / 20])


@pytest.mark.parametrize(
    "kind, width", [("refining", 1), ("bold", 9), ("cautious", 2.5), ("small", 1)]
)
def test_the_kind_of_fit_sets_the_steps_in_the_hidden_units(kind, width):
    strategy = Fit(fan(1), [Scale()], kind).strategy
    (matrix,) = strategy.blocks
    assert [matrix[i][i] for i in range(5)] == [width, width, 1, 1, 1]
    assert strategy.sigma == 0.7


@pytest.mark.parametrize(
    "kind, width, taken",
    [
        ("cautious", 0.1, 0.3),
        ("cautious", 0.4, 0.4),
        ("small", 0.1, 0.3),
        ("bold", 0.1, 0.1),
        ("refining", 0.1, 0.1),
    ],
)
def test_cautious_and_small_fits_take_an_input_to_vary_by_0_3(kind, width, taken):
    coordinates = Fit(line(), [Scale(5, width)], kind).coordinates
    assert (coordinates.centers[0], coordinates.widths[0]) == (5, taken)


def test_new_scales_move_the_points_so_that_the_networks_stay_the_same():
    fit = Fit(line(3.0, bias=1.0), [Scale()], "refining")
    fit.best = [0.0, 2.0]
    fit.rescale([Scale(center=10, width=4)])
    assert fit.strategy.mean == [1 + 3 * 10, 3 * 4]
    assert fit.best == [2 * 10, 2 * 4]
    assert refnet.parameters(fit.coordinates.to_network(fit.best)) == [0, 2]


def test_a_fit_hands_out_a_network_for_each_point():
    fit = Fit(line(), [Scale(0, 4)], "refining")
    networks = fit.ask(3, Rng(1))
    assert len(networks) == 3
    for network, (bias, weight) in zip(networks, fit.points):
        assert refnet.parameters(network) == [bias, weight / 4]


def play_round(scores, noise, entry=None, sigma=0.7):
    fit = Fit(entry or line(), [Scale()], "refining")
    fit.strategy.sigma = sigma
    fit.ask(len(scores), Rng(1))
    fit.tell(scores, noise)
    return fit


SCORES = [1, 1, 7, 1]  # Their mean is 2.5, and their standard deviation is 3.


def has_learnt(fit):
    return fit.strategy.blocks != [[[1, 0], [0, 1]]]


@pytest.mark.parametrize("noise, is_clear", [(0, True), (0.99, True), (1, False)])
def test_a_round_is_clear_if_its_scores_differ_by_three_times_the_noise(
    noise, is_clear
):
    fit = play_round(SCORES, noise)
    assert has_learnt(fit) == is_clear
    assert fit.unclear == (0 if is_clear else 1)


def test_a_score_of_minus_infinity_is_clearly_worse_than_any_other():
    assert has_learnt(play_round([1, -math.inf], noise=5))
    assert not has_learnt(play_round([-math.inf, -math.inf], noise=5))


@pytest.mark.parametrize("sigma, wider", [(0.5, 0.55), (1.2, 1.3), (50, 1.3)])
def test_under_noise_an_unclear_round_widens_sigma_by_a_tenth_up_to_1_3(sigma, wider):
    assert play_round(SCORES, noise=9, sigma=sigma).strategy.sigma == approx(wider)


def test_on_a_flat_stretch_without_noise_sigma_widens_without_limit():
    fit = play_round([1, 1], noise=0, sigma=50)
    assert (fit.strategy.sigma, fit.unclear) == (approx(55), 0)


def test_a_fit_notes_each_rounds_highest_score_and_counts_the_unclear_rounds():
    fit = play_round(SCORES, noise=9)
    fit.ask(2, Rng(2))
    fit.tell([3, 2], noise=9)
    assert (fit.progress, fit.unclear) == ([7, 3], 2)


@pytest.mark.parametrize("outputs, size", [(1, 10), (2, 2)])
def test_under_noise_the_weights_of_rival_outputs_are_kept_to_2(outputs, size):
    network = refnet.layered([1, outputs], seed=1)
    refnet.set_parameters(network, [10] * 2 * outputs)
    fit = play_round(SCORES, noise=9, entry=network, sigma=1e-9)
    assert fit.strategy.mean == approx([size] * 2 * outputs)


def test_the_best_is_the_top_sample_unless_luck_could_explain_its_lead():
    """The top score leads the mean by 4.5. Luck explains under 3 times the noise."""
    fit = play_round(SCORES, noise=1.5)
    assert fit.best == fit.points[2]
    fit = play_round(SCORES, noise=1.51)
    assert fit.best == fit.strategy.mean


def test_a_fit_of_a_genome_nominates_a_genome_with_its_last_score():
    genome = line()
    before = copy.deepcopy(genome)
    fit = Fit(genome, [Scale()], "bold")
    fit.best = [2.0, 3.0]
    fit.progress = [1, 9, 8, 5]
    assert fit.nominate(seed=7) == Finalist(line(3.0, bias=2.0), "a fit", 5, 7)
    assert genome == before


def test_a_fit_of_a_network_nominates_a_network():
    fit = play_round(SCORES, noise=0, entry=refnet.decode(line()))
    assert refnet.parameters(fit.nominate(seed=7).entry) == fit.points[2]


def is_stalled(progress, target=None, record=-math.inf, inputs=1, unclear=0):
    """With one input a fit has 2 weights, and compares windows of 3 rounds."""
    fit = Fit(refnet.layered([inputs, 1], seed=1), [Scale()] * inputs, "bold")
    fit.progress = progress
    fit.unclear = unclear
    return fit.is_stalled(target, record)


def climb(first, before, now):
    """The first round, a window of 3 rounds, and the latest window."""
    return [first, before - 1, before, before + 1, now + 2, now, now - 2]


def test_a_fit_stalls_when_it_gains_only_a_tenth_of_what_the_goal_lacks():
    assert is_stalled(climb(0, 100, 101), target=111)
    assert not is_stalled(climb(0, 100, 101), target=110.9)


def test_of_a_distant_goal_no_more_is_lacking_than_the_fit_has_gained_in_all():
    assert is_stalled(climb(91, 100, 101), target=1e6)
    assert not is_stalled(climb(91.1, 100, 101), target=1e6)


def test_beyond_the_goal_any_gain_is_enough():
    assert is_stalled(climb(0, 100, 100), target=50)
    assert not is_stalled(climb(0, 100, 100.01), target=50)


def test_without_a_goal_the_way_to_the_record_is_lacking():
    assert is_stalled(climb(0, 100, 101), record=111)
    assert not is_stalled(climb(0, 100, 101), record=110.9)


def test_a_fit_that_holds_the_record_lacks_a_fiftieth_of_what_it_has_gained():
    assert is_stalled(climb(500, 999, 1000), record=1000)
    assert not is_stalled(climb(501, 999, 1000), record=1000)


def test_a_negated_loss_lacks_no_more_than_its_distance_from_0():
    assert is_stalled(climb(-1e6, -11, -10), record=-10)
    assert not is_stalled(climb(-1e6, -10.9, -9.9), record=-9.9)


def test_if_the_goal_is_a_test_four_times_the_whole_gain_is_lacking():
    assert is_stalled(climb(98.5, 100, 101), target=math.inf)
    assert not is_stalled(climb(98.6, 100, 101), target=math.inf)


@pytest.mark.parametrize("inputs, window", [(1, 3), (9, 6), (19, 9)])
def test_a_fit_gets_two_windows_of_3_rounds_and_0_3_for_each_weight(inputs, window):
    assert not is_stalled([0] * (2 * window - 1), inputs=inputs)
    assert is_stalled([0] * (2 * window), inputs=inputs)


@pytest.mark.parametrize("share, window", [(1, 30), (0.5, 18)])
def test_unclear_rounds_make_the_window_up_to_five_times_as_long(share, window):
    """With 10 weights and clear rounds, the window is 6."""
    for rounds in (2 * window - 2, 2 * window):
        stalled = is_stalled([0] * rounds, inputs=9, unclear=share * rounds)
        assert stalled == (rounds == 2 * window)


def test_the_window_is_at_least_a_quarter_of_the_rounds_so_far():
    assert is_stalled([0] * 20 + [1] * 20)
    assert not is_stalled([0] * 21 + [1] * 19)


@pytest.mark.parametrize(
    "sigma, stalled", [(0, True), (1e-300, False), (9e29, False), (1e30, True)]
)
def test_a_fit_ends_at_once_if_sigma_vanishes_or_explodes(sigma, stalled):
    fit = play_round(SCORES, noise=0)
    fit.strategy.sigma = sigma
    assert fit.is_stalled(None, 7) == stalled
