"""L-BFGS, and the default that falls back on it."""

import math
from itertools import islice

import pytest

import refnet
from refnet import Link, Network, Unit
from refnet.backprop.lbfgs import minimize


def line(bias=0.0, weight=0.0):
    return Network(1, [Unit(0, bias, [Link(0, weight)], "identity")], [1])


def test_rosenbrocks_valley_is_followed_to_its_end():
    def valley(point):
        x, y = point
        gradient = [-2 * (1 - x) - 400 * x * (y - x * x), 200 * (y - x * x)]
        return (1 - x) ** 2 + 100 * (y - x * x) ** 2, gradient

    *_, (_, end) = islice(minimize(valley, [-1.2, 1.0]), 60)
    assert end == pytest.approx([1, 1])


@pytest.mark.parametrize("decay, weight, loss", [(0, 2, 0), (1, 1, 0.5)])
def test_it_ends_at_the_ridge_regression(decay, weight, loss):
    # The weight is the covariance, 2, over the variance, 1, plus the decay.
    network = line()
    samples = [([-1], [1]), ([1], [5])]
    history = refnet.train(network, samples, optimizer="lbfgs", decay=decay)
    assert refnet.parameters(network) == pytest.approx([3, weight])
    assert history[-1].loss == pytest.approx(loss) and len(history) < 20


def test_a_perfect_fit_takes_no_step():
    network = line(1.0, 2.0)
    assert refnet.train(network, [([1], [3])], optimizer="lbfgs") == []
    assert refnet.parameters(network) == [1, 2]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_default_improves_an_evolved_network_with_large_inputs(seed):
    samples = [([10 * x], [math.sin(x / 4)]) for x in range(-10, 11)]
    settings = {"minimize": True, "output_activation": "identity"}
    result = refnet.evolve(
        lambda n: refnet.mean_loss(n, samples),
        1,
        1,
        generations=2,
        seed=seed,
        settings=settings,
    )
    refnet.train(result.network, samples, seed=1)
    assert refnet.mean_loss(result.network, samples) < result.fitness


def test_the_default_keeps_the_first_weights_if_they_validate_best():
    network = line(1.0, 2.0)
    refnet.train(network, [([1], [0])], validation=[([1], [3])])
    assert refnet.parameters(network) == [1, 2]
