"""Sequences. tests/properties/test_gradients.py has their finite differences."""

import math
import runpy

import pytest

import refnet
from refnet import Link, Network, RefnetError, Unit
from tests.helpers import ROOT

TWO_STEPS = ([[1], [2]], [None, [1.5]])  # The tour works out its gradient: 1.5, 2.5, 1.


def loop(weight=0.5, activation="identity"):
    """y = x + weight * y', where y' is the value one step before."""
    unit = Unit(0, 0.0, [Link(0, 1.0), Link(1, weight)], activation)
    return Network(1, [unit], [1], recurrent=True)


def test_descent_by_hand():
    network = loop()
    assert refnet.train(network, [TWO_STEPS], 1, rate=0.1) == [(1, 0.5, None)]
    assert refnet.parameters(network) == pytest.approx([-0.15, 0.75, 0.4])
    assert network.values == [0, 0]


def test_each_sequence_starts_from_a_reset_and_counts_by_its_weight():
    network = loop()
    network.activate([100])
    other = ([[2], [0], [0]], [[0], [1], None])  # The losses are 2 and 0.
    assert refnet.mean_loss(network, [TWO_STEPS, other]) == (0.5 + 1) / 2
    assert refnet.mean_loss(network, [(*TWO_STEPS, 3), (*other, 1)]) == (1.5 + 1) / 4


@pytest.mark.parametrize(
    "truncate, expected",
    [(1, [1, 0, 2]), (2, [1.5, 0, 4]), (3, [1, 0, 2]), (4, [1.875, 1, 6])],
)
def test_values_cross_a_cut_and_errors_do_not(truncate, expected):
    # The values are 8, 4, 2 and 1, and the error terms 1/8, 1/4, 1/2 and 1.
    sequence = ([[8], [0], [0], [0]], [None, None, None, [0]])
    assert refnet.gradient(loop(), [sequence], truncate=truncate) == expected
    network = loop()
    refnet.train(network, [sequence], 1, rate=1, truncate=truncate)
    assert network.units[0].bias == -expected[0]


def test_jitter_shakes_every_step():
    sequence = ([[5]] * 2000, [[5]] * 2000)
    (epoch,) = refnet.train(loop(0.0), [sequence], 1, rate=0, seed=1, jitter=3)
    assert epoch.loss == pytest.approx(3**2 / 3 / 2, rel=0.05)  # half the variance


@pytest.mark.parametrize("options", [{}, {"rate": 0.1, "clip": 1}])
def test_a_running_total_is_learned_where_plain_descent_diverges(options):
    sequences = [([[1]] * 12, [[total] for total in range(1, 13)])]
    with pytest.raises(RefnetError, match="explode"):
        refnet.train(loop(), sequences, rate=0.1)
    network = loop()
    refnet.train(network, sequences, anneal=True, **options)
    assert refnet.mean_loss(network, sequences) < 0.01


@pytest.mark.parametrize(
    "call, options",
    [
        (refnet.gradient, {}),
        (refnet.train, {}),
        (refnet.train, {"optimizer": "lbfgs"}),
        (refnet.train, {"optimizer": "adam", "clip": 1}),
    ],
)
@pytest.mark.parametrize("activation, x", [("identity", 1), ("tanh", 0)])
def test_a_gradient_that_explodes_is_named(call, options, activation, x):
    network = loop(3.0, activation)
    with pytest.raises(RefnetError, match="the gradient exploded"):
        call(network, [([[x]] * 1000, [[0.5]] * 1000)], **options)
    assert refnet.parameters(network) == [0, 1, 3]


@pytest.mark.parametrize("call", [refnet.train, refnet.gradient, refnet.mean_loss])
@pytest.mark.parametrize(
    "sample, message",
    [
        (([1], [0]), "sample 0 must be a sequence .* for a recurrent network"),
        (([1, 2], [0]), "must be a sequence"),
        (([[1], [2]], [[0]]), "sample 0 has 2 rows of inputs but 1 of targets"),
        (([[1]], [None]), "sample 0 has no step with targets"),
        (([], []), "no step with targets"),
        (([[1], [1, 2]], [None, [0]]), "step 1 of sample 0 has 2 inputs, not 1"),
        (([[1]], [[math.nan]]), "step 0 of sample 0 has a NaN"),
    ],
)
def test_a_bad_sequence_is_named(call, sample, message):
    with pytest.raises(RefnetError, match=message):
        call(loop(), [sample])


def test_an_unreachable_target_and_a_bad_truncation_are_refused():
    with pytest.raises(RefnetError, match="the target 1.5, but a tanh output"):
        refnet.train(loop(activation="tanh"), [TWO_STEPS])
    with pytest.raises(RefnetError, match="truncate must be a whole number"):
        refnet.gradient(loop(), [TWO_STEPS], truncate=0)


def test_the_forecasting_example(capsys):
    runpy.run_path(ROOT / "docs/examples/forecast.py")
    lines = capsys.readouterr().out.splitlines()
    naive, trained = (float(line.split()[-1]) for line in lines)
    assert trained < naive / 5


def test_a_divergence_in_a_recurrent_network_suggests_clipping():
    with pytest.raises(RefnetError, match="clip"):
        refnet.train(loop(), [([[2]], [[0]])], rate=10)
