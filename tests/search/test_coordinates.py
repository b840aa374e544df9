"""Turning a network into a point for the strategy, and the point into a network."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import refnet
from refnet.network import Link, Network, Unit
from refnet.search.coordinates import Coordinates
from refnet.search.scales import Scale
from tests.genomes import genomes
from tests.search.samples import fan, line


def make_chain(activation):
    """The input feeds a hidden unit, which feeds an output that has gain 2."""
    hidden = Unit(1, 1.0, [Link(0, 3.0)], activation)
    output = Unit(0, 5.0, [Link(1, 8.0)], "identity", gain=2.0)
    return Network(1, [hidden, output], [2])


def test_on_a_standardized_input_the_point_is_the_bias_and_the_weight():
    network = refnet.decode(line(3.0, bias=2.0))
    assert Coordinates(network, [Scale()]).to_point(network) == [2, 3]


def test_the_point_holds_z_at_the_center_and_the_weight_for_one_width():
    network = Network(1, [Unit(0, 1.0, [Link(0, 3.0)], gain=2.0, response=0.5)], [1])
    coordinates = Coordinates(network, [Scale(center=10, width=4)])
    point = [2 * (1 + 0.5 * 3 * 10), 2 * 3 * 4]
    assert coordinates.to_point(network) == point
    assert refnet.parameters(coordinates.to_network(point)) == [1, 3]


@pytest.mark.parametrize(
    "activation, output",
    [("logistic", [2 * (5 + 8 * 0.5), 2 * 8 * 0.5]), ("tanh", [2 * 5, 2 * 8])],
)
def test_only_a_logistic_unit_has_a_center_and_a_width_of_a_half(activation, output):
    network = make_chain(activation)
    assert Coordinates(network, [Scale()]).to_point(network) == [1, 3, *output]


def test_a_gain_of_0_counts_as_1():
    network = Network(1, [Unit(0, 2.0, [Link(0, 3.0)], gain=0.0)], [1])
    coordinates = Coordinates(network, [Scale()])
    assert coordinates.to_point(network) == [2, 3]
    assert refnet.parameters(coordinates.to_network([2, 3])) == [2, 3]


@given(genomes(), st.floats(-1000, 1000), st.floats(0.1, 1000))
def test_any_networks_weights_come_back_from_its_point(genome, center, width):
    network = refnet.decode(genome)
    coordinates = Coordinates(network, [Scale(center, width)] * network.inputs)
    back = coordinates.to_network(coordinates.to_point(network))
    assert refnet.parameters(back) == approx(refnet.parameters(network), abs=1e-9)


def test_a_network_comes_back_from_its_point_with_all_its_properties():
    units = [
        Unit(7, 0.1, [Link(0, 0.2), Link(1, -0.3), Link(3, 0.9)], "logistic", 4.9),
        Unit(0, 0.4, [Link(1, 0.5), Link(2, 0.6)], "tanh", -1.5, 0.5, "max"),
        Unit(1, 0.7, [], "identity"),
    ]
    network = Network(2, units, [3, 4], recurrent=True, softmax=True)
    coordinates = Coordinates(network, [Scale(-900, 0.1), Scale(3, 1000)])
    back = coordinates.to_network(coordinates.to_point(network))
    assert refnet.parameters(back) == approx(refnet.parameters(network))
    assert back.ids() == network.ids()
    for _ in range(3):
        assert back.activate([1, 2]) == approx(network.activate([1, 2]))


@pytest.mark.parametrize("limit, expected", [(6, [1, 7]), (2.5, [0.5, 3.5])])
def test_shrinking_limits_the_root_mean_square_of_a_units_numbers(limit, expected):
    network = refnet.decode(line())
    point = [1, 7]  # Its root mean square is 5.
    assert (
        Coordinates(network, [Scale()]).shrink(point, limit, network.units) == expected
    )


def test_shrinking_leaves_the_other_units_as_they_are():
    network = refnet.decode(fan(1))  # The hidden unit has 2 numbers, and the output 3.
    shrunk = Coordinates(network, [Scale()]).shrink(
        [8, 8, 4, 4, 4], 2, network.units[1:]
    )
    assert shrunk == [8, 8, 2, 2, 2]


@pytest.mark.parametrize(
    "activations, rivals",
    [
        (["logistic"], []),
        (["logistic", "identity"], []),
        (["logistic", "tanh"], [0, 1]),
        (["relu", "tanh", "tanh"], [1, 2]),
    ],
)
def test_rivals_are_two_or_more_outputs_that_can_saturate(activations, rivals):
    hidden = Unit(9, 0.0, [], "logistic")
    outputs = [Unit(id, 0.0, [], name) for id, name in enumerate(activations)]
    network = Network(1, [hidden, *outputs], [2 + unit.id for unit in outputs])
    found = Coordinates(network, [Scale()]).find_rivals()
    assert [unit.id for unit in found] == rivals
