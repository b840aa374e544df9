import math

import pytest

import refnet
from refnet import Link, Network, RefnetError, Unit
from refnet.functions import ACTIVATIONS, AGGREGATIONS
from refnet.functions.basic import add_up
from refnet.functions.long_tail import guard_aggregation
from refnet.tasks import xor
from tests.genomes import genome_of, node

E = math.e


def test_the_worked_example():
    genome = genome_of(
        2, {0: node(1.181, "logistic", 5.0)}, [(-1, 0, 0.833), (-2, 0, -1.614)]
    )
    network = refnet.decode(genome)
    outputs = [network.activate(inputs)[0] for inputs, _ in xor.CASES]
    assert outputs == pytest.approx([0.997282, 0.102938, 0.999958, 0.880797], abs=5e-7)
    assert xor.fitness(network) == pytest.approx(1.424905, abs=5e-7)
    assert xor.paper_fitness(network) == pytest.approx((4 - 2.775183) ** 2, abs=1e-5)
    assert not xor.is_all_correct(network)


@pytest.mark.parametrize(
    "recurrent, expected", [(False, [2.25] * 3), (True, [1.25, 2.25, 2.25])]
)
def test_a_unit_without_a_path_from_the_inputs_is_computed(recurrent, expected):
    nodes = {0: node(0.25), 1: node(0.5)}
    network = refnet.decode(
        genome_of(1, nodes, [(-1, 0, 1.0), (1, 0, 2.0)], recurrent=recurrent)
    )
    for _ in range(2):
        assert [network.activate([1.0])[0] for _ in range(3)] == expected
        network.reset()


def test_a_self_loop_reads_the_previous_value():
    network = Network(
        1, [Unit(0, 0.0, [Link(0, 1.0), Link(1, 0.5)], "identity")], [1], True
    )
    assert [network.activate([x])[0] for x in (4.0, 0.0, 1.0)] == [4.0, 2.0, 2.0]


def test_gain_scales_all_and_response_only_the_sum():
    unit = Unit(0, 1.0, [Link(0, 2.0)], "identity", gain=3.0, response=5.0)
    assert Network(1, [unit], [1]).activate([7.0]) == [3 * (1 + 5 * 2 * 7)]
    assert unit.z == 213


def test_a_bare_unit_is_a_plain_logistic():
    unit = Unit(0, 1.0, [Link(0, 2.0), Link(1, 3.0)])
    network = Network(2, [unit], [2])
    assert unit.z == 0 and network.values == [0, 0, 0]
    assert network.activate([1, -1]) == [0.5]


def test_a_deep_chain_needs_no_recursion():
    depth = 5000
    links = [(-1, depth, 1.0), *((id + 1, id, 1.0) for id in range(depth))]
    genome = genome_of(1, {id: node(1.0) for id in range(depth + 1)}, links)
    assert refnet.decode(genome).activate([0.5]) == [depth + 1.5]


@pytest.mark.parametrize("inputs", [[], [1.0], [1.0, 2.0, 3.0]])
def test_a_wrong_number_of_inputs_is_refused(inputs):
    with pytest.raises(RefnetError, match=f"takes 2 inputs, not {len(inputs)}"):
        refnet.layered([2, 1], seed=1).activate(inputs)


class Array:
    """As much of a NumPy array as `activate` uses."""

    def __init__(self, numbers):
        self.tolist = lambda: numbers


@pytest.mark.parametrize("kind", [tuple, iter, Array])
def test_inputs_may_be_any_flat_collection(kind):
    unit = Unit(0, 0.0, [Link(0, 1.0), Link(1, 10.0)], "identity")
    assert Network(2, [unit], [2]).activate(kind([1, 2])) == [21]


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize(
    "inputs, message",
    [
        ({"x": 1, "y": 2}, "not a dict"),
        ({0: 1, 1: 2}, "not a dict"),
        (Array([[1], [2]]), "not rows; flatten"),
        ([[1, 2]], "not rows; flatten"),
        (([1, 2], {}), r"observation, info = env.reset\(\)"),
        ([1, None], "with None in it"),
        (7, "must be a list, not 7"),
    ],
)
def test_inputs_of_another_shape_are_named(count, inputs, message):
    with pytest.raises(RefnetError, match=message):
        refnet.layered([count, 1], seed=1, output="identity").activate(inputs)


def test_ids_size_and_repr():
    network = refnet.layered([2, 3, 2], seed=1)
    assert network.ids() == [-1, -2, 2, 3, 4, 0, 1]
    assert network.size() == (3, 12)
    assert repr(network) == "<Network 2-3-2 with 12 links>"
    unit = Unit(7, 0.5, [Link(1, 2.0)])
    assert repr(unit) == "Unit(id=7, bias=0.5, links=[Link(source=1, weight=2.0)])"
    assert network._repr_svg_().startswith("<svg")


# Each activation at -2, 0.5 and 100, worked out from its formula.
VALUES = {
    "logistic": [1 / (1 + E**2), 1 / (1 + E**-0.5), 1],
    "tanh": [(1 - E**4) / (1 + E**4), (E - 1) / (E + 1), 1],
    "relu": [0, 0.5, 100],
    "identity": [-2, 0.5, 100],
    "abs": [2, 0.5, 100],
    "clamped": [-1, 0.5, 1],
    "cube": [-8, 0.125, 1e6],
    "elu": [E**-2 - 1, 0.5, 100],
    "exp": [E**-2, E**0.5, E**60],
    "gauss": [E**-4, E**-0.25, 0],
    "hat": [0, 0.5, 0],
    "inv": [-0.5, 2, 0.01],
    "lelu": [-0.01, 0.5, 100],
    "log": [-16.118095651, -0.69314718056, 4.60517018599],
    "selu": [-1.52016646860, 0.52535049368, 105.070098736],
    "sin": [-0.90929742683, 0.47942553860, -0.30481062110],
    "softplus_fifth": [0.02538560221, 0.19481539684, 12],
    "square": [4, 0.25, 1e4],
}


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_activations(name):
    assert [ACTIVATIONS[name](z) for z in (-2.0, 0.5, 100.0)] == pytest.approx(
        VALUES[name], 1e-9
    )
    assert math.isnan(ACTIVATIONS[name](math.nan))
    for z in (-math.inf, -1e308, -710.0, 0.0, 5e-324, 710.0, 1e308, math.inf):
        assert not math.isnan(ACTIVATIONS[name](z))


def test_the_far_ends_are_neat_pythons_since_an_inv_unit_would_show_them():
    assert 1 / ACTIVATIONS["gauss"](-8.0) == pytest.approx(E ** (5 * 3.4**2), rel=1e-12)
    assert ACTIVATIONS["softplus_fifth"](-40.0) == 0


def test_the_logistic_is_held_at_minus_60():
    assert ACTIVATIONS["logistic"](-60.5) == pytest.approx(E**-60, rel=1e-12, abs=0)
    assert ACTIVATIONS["logistic"](-59.5) == pytest.approx(E**-59.5, rel=1e-12, abs=0)


AGGREGATES = {  # of (2, -8, 1, 4), of (2, -8, 1), and of nothing
    "sum": [-1, -5, 0],
    "product": [-64, -16, 1],
    "max": [4, 2, 0],
    "min": [-8, -8, 0],
    "maxabs": [-8, -8, 0],
    "median": [1.5, 1, 0],
    "mean": [-0.25, -5 / 3, 0],
}


@pytest.mark.parametrize("name", AGGREGATIONS)
def test_aggregations(name):
    def aggregate(inputs, count):
        links = [Link(i, 2.0) for i in range(count)]
        unit = Unit(0, 0.0, links, "identity", aggregation=name)
        return Network(4, [unit], [4]).activate(inputs)[0]

    assert [
        aggregate([1.0, -4.0, 0.5, 2.0], count) for count in (4, 3, 0)
    ] == AGGREGATES[name]
    for place in range(4):
        assert math.isnan(
            aggregate([math.nan if i == place else 1.0 for i in range(4)], 4)
        )


def test_where_a_formula_has_no_value_it_gives_0():
    assert (
        ACTIVATIONS["inv"](0.0) == guard_aggregation(max)([]) == 0
        and guard_aggregation(max)([3, 4]) == 4
    )


def test_a_nan_reaches_only_the_outputs_that_depend_on_it():
    nodes = {0: node(0.0, "logistic"), 1: node(0.0, "logistic")}
    genome = genome_of(2, nodes, [(-1, 0, 1.0), (-2, 1, 1.0)], outputs=2)
    first, second = refnet.decode(genome).activate([math.nan, 0.0])
    assert math.isnan(first) and second == 0.5


def test_sums_run_left_to_right():
    assert add_up([1e16, 1.0, -1e16]) == 0.0  # A compensated sum would give 1.
