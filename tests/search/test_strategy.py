"""The evolution strategy, against the formulas of CMA-ES and of MA-ES."""

import math
from unittest.mock import Mock

import pytest
from pytest import approx

from refnet.rng import Rng
from refnet.search.strategy import (
    Rates,
    Strategy,
    count_usual_samples,
    dot,
    draw_orthogonal,
)


def giving(*draws):
    """A generator that gives these vectors as its normal draws."""
    return Mock(normals=Mock(side_effect=draws))


@pytest.mark.parametrize(
    "n, samples", [(1, 4), (2, 6), (5, 8), (6, 10), (10, 10), (11, 12), (100, 18)]
)
def test_a_round_has_4_plus_3_ln_n_samples_in_whole_pairs(n, samples):
    assert count_usual_samples(n) == samples


def test_weights_fall_with_the_logarithm_of_the_rank():
    """ln(2.5 / rank) is 0.916, 0.223, -0.182 and -0.470. Each half is scaled to 1."""
    assert Rates(2, 4).weights == approx([0.8042, 0.1958, -0.2795, -0.7205], abs=1e-4)


def test_the_middle_one_of_three_samples_has_no_weight():
    assert Rates(2, 3).weights == [1, 0, -1]


def test_the_rates_for_ten_numbers_and_ten_samples():
    rates = Rates(10, 10)
    mu = 3.1673  # 1 / (0.4563² + 0.2708² + 0.1622² + 0.0852² + 0.0255²)
    path = (mu + 2) / (10 + mu + 5)
    assert rates.mu == approx(mu, rel=1e-4)
    assert rates.path == approx(path, rel=1e-4)
    assert rates.sigma == approx(path / (1 + path), rel=1e-4)
    assert rates.usual_length == approx(math.sqrt(10) * (1 - 1 / 40 + 1 / 2100))


@pytest.mark.parametrize("n, block", [(10, 10), (100, 5)])
def test_the_matrix_learns_two_and_a_half_times_as_fast_as_published(n, block):
    """The published rates have n² where these have n times the width of a block."""
    rates = Rates(n, 10)
    mu = rates.mu
    rank_one = 2 / ((n + 1.3) * (block + 1.3) + mu)
    rank_mu = 2 * (mu - 2 + 1 / mu) / ((n + 2) * (block + 2) + mu)
    assert (rates.rank_one, rates.rank_mu) == approx((2.5 * rank_one, 2.5 * rank_mu))


def test_with_many_samples_for_few_numbers_the_rates_are_held_back():
    rates = Rates(2, 100)
    damping = 1 + 2 * (math.sqrt((rates.mu - 1) / 3) - 1) + rates.path
    assert rates.sigma == approx(rates.path / damping)
    assert rates.rank_mu == 0.5


@pytest.mark.parametrize(
    "n, sizes", [(1, [1]), (22, [22]), (23, [21, 2]), (1000, [4] * 250)]
)
def test_beyond_22_numbers_the_matrix_is_kept_as_blocks(n, sizes):
    blocks = Strategy([0.0] * n, 1.0, [1.0] * n).blocks
    assert [len(block) for block in blocks] == sizes


def test_the_matrix_starts_with_the_widths_on_its_diagonal():
    assert Strategy([0.0, 0.0], 1.0, [2.0, 3.0]).blocks == [[[2, 0], [0, 3]]]


def test_a_draw_is_turned_to_a_right_angle_and_keeps_its_length():
    first, second = draw_orthogonal(2, 2, giving([2.0, 0.0], [3.0, 4.0]))
    assert (first, second) == ([2, 0], [0, 5])


@pytest.mark.parametrize("n, group", [(3, 3), (10, 6)])
def test_up_to_six_draws_at_a_time_are_at_right_angles(n, group):
    draws = draw_orthogonal(n, group + 1, Rng(1))
    for i in range(group):
        for j in range(i):
            assert dot(draws[i], draws[j]) == approx(0, abs=1e-9)
        assert dot(draws[i], draws[group]) != approx(0, abs=1e-9)


@pytest.mark.parametrize("count", [2, 3, 4])
def test_each_draw_gives_a_mirrored_pair_of_points(count):
    strategy = Strategy([10.0, 20.0], 0.5, [2.0, 3.0])
    points = strategy.ask(count, giving([1.0, 0.0], [0.0, 4.0]))
    assert points == [[11, 20], [9, 20], [10, 26], [10, 14]][:count]
    assert len(strategy.draws) == math.ceil(count / 2)


@pytest.mark.parametrize("scores, mean", [([1, 0], [4, 8]), ([0, 1], [-2, -4])])
def test_the_mean_goes_half_as_far_again_as_the_better_of_a_pair(scores, mean):
    strategy = Strategy([1.0, 2.0], 2.0, [1.0, 1.0])
    strategy.ask(2, giving([1.0, 2.0]))  # The points are (3, 6) and (-1, -2).
    strategy.tell(scores)
    assert strategy.mean == approx(mean)


def test_an_unclear_round_moves_the_mean_half_way_and_changes_nothing_else():
    strategy = Strategy([1.0, 2.0], 2.0, [1.0, 1.0])
    strategy.ask(2, giving([1.0, 2.0]))
    strategy.tell([1, 0], is_clear=False)
    assert strategy.mean == approx([2, 4])
    assert (strategy.sigma, strategy.path) == (2, [0, 0])
    assert strategy.blocks == [[[1, 0], [0, 1]]]


def test_sigma_grows_by_a_limited_factor_after_a_freak_draw():
    strategy = Strategy([0.0, 0.0], 1.0, [1.0, 1.0])
    strategy.ask(2, giving([1000.0, 0.0]))
    strategy.tell([1, 0])
    path = 3 / 8  # (mu + 2) / (n + mu + 5), where mu is 1
    assert strategy.sigma == approx(math.exp(5 * path / (1 + path)))


def join_blocks(blocks):
    """The whole matrix, with zeros outside the blocks."""
    n = sum(map(len, blocks))
    rows = []
    for block in blocks:
        before = len(rows)
        rows += [[0] * before + row + [0] * (n - before - len(row)) for row in block]
    return rows


@pytest.fixture(params=[3, 41], ids=["one block", "four blocks"])
def second_round(request):
    """A strategy that has learnt from one round, and has handed out six more points."""
    n = request.param
    rng = Rng(1)
    strategy = Strategy([1.0] * n, 0.5, [1 + i / n for i in range(n)])
    strategy.ask(6, rng)
    strategy.tell([3, 1, 4, 0, 5, 2])
    return strategy, strategy.ask(6, rng), Rates(n, 6)


SCORES = [2, 5, 3, 4, 1, 0]
RANKING = [1, 3, 2, 0, 4, 5]  # the samples, best first


def rank_draws(strategy):
    """The z of each sample, best first. The second of a pair has the opposite z."""
    zs = [[sign * x for x in z] for z in strategy.draws for sign in (1, -1)]
    return [zs[sample] for sample in RANKING]


def average_better_half(vectors, rates):
    better = list(zip(rates.weights, vectors))[:3]
    return [sum(w * vector[i] for w, vector in better) for i in range(len(vectors[0]))]


def test_a_point_is_the_mean_plus_sigma_times_m_z(second_round):
    strategy, points, _ = second_round
    d = [dot(row, strategy.draws[0]) for row in join_blocks(strategy.blocks)]
    assert points[0] == approx(
        [m + strategy.sigma * x for m, x in zip(strategy.mean, d)]
    )


def test_the_mean_moves_towards_the_weighted_better_half(second_round):
    strategy, points, rates = second_round
    published = average_better_half([points[sample] for sample in RANKING], rates)
    expected = [old + 1.5 * (new - old) for old, new in zip(strategy.mean, published)]
    strategy.tell(SCORES)
    assert strategy.mean == approx(expected)


def test_the_path_is_a_fading_sum_of_the_moves(second_round):
    """s = (1 - c) s + sqrt(mu c (2 - c)) sum(w z)"""
    strategy, _, rates = second_round
    c = rates.path
    move = average_better_half(rank_draws(strategy), rates)
    gain = math.sqrt(rates.mu * c * (2 - c))
    expected = [(1 - c) * s + gain * z for s, z in zip(strategy.path, move)]
    strategy.tell(SCORES)
    assert strategy.path == approx(expected)


def test_sigma_follows_the_length_of_the_path(second_round):
    """sigma = sigma exp(c / d (|s| / E|z| - 1))"""
    strategy, _, rates = second_round
    before = strategy.sigma
    strategy.tell(SCORES)
    excess = math.hypot(*strategy.path) / rates.usual_length - 1
    assert strategy.sigma == approx(before * math.exp(rates.sigma * excess))


def test_the_matrix_is_stretched_along_the_path_and_the_better_draws(second_round):
    """M = M (I + c1/2 (s s' - I) + cmu/2 sum(w z z')), where the w add up to 0."""
    strategy, _, rates = second_round
    old = join_blocks(strategy.blocks)
    ranked = list(zip(rates.weights, rank_draws(strategy)))
    strategy.tell(SCORES)
    s = strategy.path

    def factor(i, j):
        rank_one = rates.rank_one / 2 * (s[i] * s[j] - (i == j))
        rank_mu = rates.rank_mu / 2 * sum(w * z[i] * z[j] for w, z in ranked)
        return (i == j) + rank_one + rank_mu

    columns = [[factor(i, j) for i in range(len(s))] for j in range(len(s))]
    for old_row, row in zip(old, join_blocks(strategy.blocks)):
        # Only the entries within the blocks are kept.
        expected = [dot(old_row, c) if x else 0 for x, c in zip(old_row, columns)]
        assert row == approx(expected)
