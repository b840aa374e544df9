"""The evolution strategy by itself, and the coordinates in which it works."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refnet
from refnet.rng import Rng
from refnet.search.coordinates import Coordinates
from refnet.search.fit import Fit
from refnet.search.scales import Probe, Scale, measure_scale
from refnet.search.strategy import Strategy, count_usual_samples, dot, draw_orthogonal
from tests.genomes import genomes


def minimize(cost, n, seed, goal=1e-10, most=20_000):
    """The strategy, once a sample costs less than the goal, and the calls it took."""
    rng = Rng(seed)
    strategy = Strategy([0.0] * n, 0.5, [1.0] * n)
    samples = count_usual_samples(n)
    calls = 0
    while calls < most:
        calls += samples
        costs = list(map(cost, strategy.ask(samples, rng)))
        strategy.tell([-each for each in costs])
        if min(costs) < goal:
            break
    return strategy, calls


def sphere(x):
    return sum((a - 1) ** 2 for a in x)


def rotated_ellipsoid(x):
    """A reflection turns the axes, whose curvatures run from 1 to a million."""
    shifted = [a - 1 for a in x]
    turned = [a - 2 * sum(shifted) / len(x) for a in shifted]
    return sum(1e6 ** (i / (len(x) - 1)) * a * a for i, a in enumerate(turned))


def rosenbrock(x):
    return sum(100 * (b - a * a) ** 2 + (1 - a) ** 2 for a, b in zip(x, x[1:]))


# Each limit is about 1.3 times the calls that pycma 4.6.0 needs from the same start.
@pytest.mark.parametrize(
    "cost, limit", [(sphere, 2200), (rotated_ellipsoid, 5900), (rosenbrock, 6500)]
)
@pytest.mark.parametrize("seed", range(2))
def test_the_classic_functions_are_minimized_in_ten_dimensions(cost, limit, seed):
    strategy, calls = minimize(cost, 10, seed)
    assert calls <= limit and strategy.mean == pytest.approx([1] * 10, abs=1e-3)


def test_a_large_matrix_has_about_as_many_entries_as_there_are_weights():
    blocks = Strategy([0.0] * 1000, 1.0, [1.0] * 1000).blocks
    assert sum(len(row) for block in blocks for row in block) == 4000


def test_a_matrix_of_several_blocks_minimizes_too():
    strategy, calls = minimize(sphere, 41, seed=1, goal=1e-4)
    assert len(strategy.blocks) == 4 and calls < 4000


def test_the_step_grows_on_a_slope():
    assert minimize(sum, 5, seed=1, goal=-math.inf, most=300)[0].sigma > 50


def test_one_step_by_hand():
    """With one pair, the mean goes one and a half times as far as the better one."""
    strategy = Strategy([1.0, 2.0], 0.5, [1.0, 1.0])
    worse, better = strategy.ask(2, Rng(1))
    assert [a + b for a, b in zip(worse, better)] == pytest.approx([2, 4])
    strategy.tell([0, 1])
    move = [better[0] - 1, better[1] - 2]
    assert strategy.mean == pytest.approx([1 + 1.5 * move[0], 2 + 1.5 * move[1]])
    rate = 3 / 8  # (mu + 2) / (n + mu + 5)
    gain = math.sqrt(rate * (2 - rate))
    assert strategy.path == pytest.approx([gain * each / 0.5 for each in move])


@given(st.integers(2, 6), st.integers(0, 99))
def test_draws_are_at_right_angles(n, seed):
    first, *others = draw_orthogonal(n, n, Rng(seed))
    assert [dot(first, z) for z in others] == pytest.approx([0] * (n - 1), abs=1e-9)


@given(genomes(), st.floats(-1000, 1000), st.floats(0.1, 1000))
def test_a_network_comes_back_from_its_point(genome, center, width):
    network = refnet.decode(genome)
    coordinates = Coordinates(network, [Scale(center, width)] * network.inputs)
    back = coordinates.to_network(coordinates.to_point(network))
    expected = refnet.parameters(network)
    assert refnet.parameters(back) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "values, expected",
    [
        ([2, 4, 4, 4, 5, 5, 7, 9], (5, 2)),
        ([0, 0, 1, 1, -99], (0.5, 0.5)),  # more than ten typical distances away
        ([0, 0, 1, 1, -7], (-1, math.sqrt(9.2))),  # less
        ([0] * 9 + [10], (1, 3)),  # A rare signal is no outlier.
        ([1e-9, 3e-9], (2e-9, 1e-9)),
        ([300, 300], (300, 300)),
        ([math.inf, math.nan], (0, 1)),
    ],
)
def test_a_scale_is_the_mean_and_deviation_without_outliers(values, expected):
    assert measure_scale(values) == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_probe_samples_the_whole_episode():
    probe = Probe(refnet.layered([1, 1], seed=1), Rng(1))
    for step in range(1000):
        probe.activate([step])
    assert len(probe.rows) == 32
    assert measure_scale([x for (x,) in probe.rows]) == pytest.approx((500, 290), 0.25)


@pytest.mark.parametrize(
    "progress, target, stalled",
    [
        ([0] + [100 + 0.02 * i for i in range(11)], 1000, True),
        ([0] + [100 + 0.02 * i for i in range(11)], 100.5, False),
        ([0] * 5, 1000, False),  # too soon to tell
        ([0] * 6, 1000, True),
        ([-(0.5**i) for i in range(40)], None, False),
    ],
)
def test_a_fit_stalls_when_it_gains_little_of_what_it_lacks(progress, target, stalled):
    fit = Fit(refnet.layered([1, 1], seed=1), [Scale()], "bold")
    fit.progress = progress
    assert fit.is_stalled(target, record=progress[-1]) == stalled
