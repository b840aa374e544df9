"""L-BFGS, and the default that falls back on it."""

import math
from itertools import islice

import pytest

import refnet
from refnet import Link, Network, RefnetError, Unit
from refnet.backprop.lbfgs import minimize, propose_step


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
    history = refnet.train(network, [([1], [0])], validation=[([1], [3])], patience=4)
    assert len(history) == 4
    assert refnet.parameters(network) == [1, 2]


def parabola(point):
    (x,) = point
    return x * x, [2 * x]


def test_the_first_step_goes_downhill_by_a_length_of_1():
    assert propose_step([3.0, 4.0], []) == [-0.6, -0.8]
    assert next(minimize(parabola, [3.0])) == (4, [2])


def test_the_curvature_along_the_last_step_is_assumed_in_all_directions():
    # A step of 1 changed the slope by 2, so Newton's step is half the gradient.
    pair = ([1.0, 0.0], [2.0, 0.0], 2.0)
    assert propose_step([2.0, 4.0], [pair]) == [-1, -2]


def test_a_step_that_barely_lowers_the_loss_is_cut_to_a_quarter():
    # The whole step, to -0.49999, would gain 0.00002 where the slope promises 1.
    _, point = next(minimize(parabola, [0.50001]))
    assert point == pytest.approx([0.25001])


def test_a_step_that_shows_no_curvature_is_not_remembered():
    def saddle(point):
        x, y = point
        return x + x * y, [1 + y, x]

    # The first step leads to (-1, 0), where the gradient is (1, -1).
    _, (_, point) = islice(minimize(saddle, [0.0, 0.0]), 2)
    assert point == pytest.approx([-1 - math.sqrt(0.5), math.sqrt(0.5)])


# From a line at 0, the mean loss is 26. An epoch of descent meets the losses 50 and
# 0.5, which looks like a gain, but its last step overshoots to a mean loss of 40.505.
OVERSHOOT = [([0], [10]), ([10], [2])]


def test_the_default_notices_that_its_last_step_made_the_network_worse():
    network = line()
    refnet.train(network, OVERSHOOT, epochs=1, shuffle=False)
    assert refnet.mean_loss(network, OVERSHOOT) < 26


def test_after_descent_fails_the_default_finds_the_exact_fit():
    network = line()
    refnet.train(network, OVERSHOOT, shuffle=False)
    assert refnet.parameters(network) == pytest.approx([10, -0.8])


def test_the_default_stays_with_descent_while_the_loss_does_not_rise():
    history = refnet.train(line(1.0, 2.0), [([1], [3])], epochs=3)
    assert [epoch.loss for epoch in history] == [0, 0, 0]


@pytest.mark.parametrize(
    "options",
    [{"optimizer": "descent"}, {"rate": 0.1}, {"decay": 1e-9}, {"jitter": 1e-9}],
)
def test_these_options_keep_descent_even_if_it_makes_the_network_worse(options):
    network = line()
    refnet.train(network, OVERSHOOT, epochs=1, seed=1, shuffle=False, **options)
    assert refnet.parameters(network) == pytest.approx([1.1, 1])


@pytest.mark.parametrize("option", ["momentum", "jitter", "anneal", "clip"])
def test_lbfgs_refuses_the_options_of_descent(option):
    with pytest.raises(RefnetError, match=option):
        refnet.train(line(), OVERSHOOT, optimizer="lbfgs", **{option: 1})
