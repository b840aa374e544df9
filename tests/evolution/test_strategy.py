"""Whole runs of the evolution strategy by itself, on the classic test functions."""

import math

import pytest

from refnet.rng import Rng
from refnet.search.strategy import Strategy, count_usual_samples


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


def test_a_matrix_of_several_blocks_minimizes_too():
    strategy, calls = minimize(sphere, 41, seed=1, goal=1e-4)
    assert len(strategy.blocks) == 4 and calls < 4000


def test_the_step_grows_on_a_slope():
    assert minimize(sum, 5, seed=1, goal=-math.inf, most=300)[0].sigma > 50
