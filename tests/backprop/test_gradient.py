import pytest

import refnet
from refnet import Link, Network, Unit
from refnet.functions import ACTIVATIONS, DERIVATIVES


@pytest.mark.parametrize("name", ACTIVATIONS)
@pytest.mark.parametrize("z", [-70.0, -1.5, -0.5, 0.25, 0.75, 1.5, 70.0])
def test_derivatives(name, z):
    f = ACTIVATIONS[name]
    assert DERIVATIVES[name](z, f(z)) == pytest.approx(
        (f(z + 1e-6) - f(z - 1e-6)) / 2e-6, 1e-6, 1e-8
    )


def test_the_derivative_at_a_kink_at_0_is_0():
    assert DERIVATIVES["relu"](0.0, 0.0) == DERIVATIVES["abs"](0.0, 0.0) == 0


def test_cross_entropy_stays_exact_when_an_output_saturates():
    network = Network(1, [Unit(0, 800.0, [Link(0, 0.0)])], [1])
    assert refnet.mean_loss(network, [([2], [0])], "cross_entropy") == 800
    assert refnet.gradient(network, [([2], [0])], "cross_entropy") == [1, 2]
    units = [Unit(0, 800.0, [], "identity"), Unit(1, 0.0, [], "identity")]
    network = Network(1, units, [1, 2], softmax=True)
    assert refnet.mean_loss(network, [([0], [0, 1])], "cross_entropy") == 800
    assert refnet.gradient(network, [([0], [0, 1])], "cross_entropy") == [1, -1]
