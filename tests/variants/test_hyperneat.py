import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refnet
from refnet import Link, Network, RefnetError, Unit
from refnet.export import source_code
from refnet.variants.hyperneat import SETTINGS, Substrate, grid


@st.composite
def layer_lists(draw):
    point = st.tuples(*[st.floats(-1, 1)] * draw(st.integers(1, 3)))
    layer = st.lists(point, min_size=1, max_size=4)
    return draw(st.lists(layer, min_size=2, max_size=4))


def make_cppn(substrate, seed):
    """Make a CPPN with outputs on both sides of the threshold, and of 1."""
    settings = SETTINGS.changed(size=2, start_hidden=3, output_activation="identity")
    shape = substrate.cppn_inputs, substrate.cppn_outputs
    return refnet.Population(*shape, settings=settings, seed=seed).genomes[0]


def expected_weight(genome, source, target, output):
    differences = [a - b for a, b in zip(source, target)]
    answer = refnet.decode(genome).activate([*source, *target, *differences])[output]
    size = max(min(abs(answer), 1) - 0.2, 0) * 3 / 0.8
    return math.copysign(size, answer)


@given(layer_lists(), st.booleans(), st.integers(0, 1000))
def test_each_weight_is_the_genomes_answer_for_its_coordinates(layers, biases, seed):
    substrate = Substrate(layers, biases=biases)
    genome = make_cppn(substrate, seed)
    network = substrate.network(genome)
    places = [(depth, point) for depth, layer in enumerate(layers) for point in layer]
    assert network.inputs + len(network.units) == len(places)
    for unit, (depth, target) in zip(network.units, places[network.inputs :]):
        expected = {}
        for position, (source_depth, source) in enumerate(places):
            weight = expected_weight(genome, source, target, depth - 1)
            if source_depth == depth - 1 and weight:
                expected[position] = weight
        weights = {link.source: link.weight for link in unit.links}
        assert weights == pytest.approx(expected)
        bias = 0
        if biases:
            output = len(layers) - 1 + depth - 1
            bias = expected_weight(genome, [0] * len(target), target, output)
        assert unit.bias == pytest.approx(bias)


def test_a_worked_example():
    difference = Network(3, [Unit(0, 0.0, [Link(2, 1.0)], "identity")], [3])
    layers = [[[-2], [0.1], [0.6]], [[0]]]
    network = Substrate(layers, "identity", biases=False).network(difference)
    assert network.size() == (0, 2)
    assert network.activate([1, 10, 100]) == pytest.approx([-3 + 0 + 150])


def test_a_grid_holds_the_centres_of_its_cells():
    assert grid(2, 1) == [(-0.5, 0), (0.5, 0)]
    assert grid(1, 4) == [(0, -0.75), (0, -0.25), (0, 0.25), (0, 0.75)]
    assert grid(33, 33)[33 + 1] == grid(11, 11)[0]


def test_the_network_is_saved_drawn_exported_and_trained_as_any_other(tmp_path):
    substrate = Substrate([grid(2, 2), grid(3, 1), grid(2, 1)], "identity")
    network = substrate.network(make_cppn(substrate, 1))
    assert [network.ids()[position] for position in network.outputs] == [0, 1]
    refnet.save(network, tmp_path / "file.json")
    loaded = refnet.load(tmp_path / "file.json")
    assert loaded.activate([1, 0, 0, 1]) == network.activate([1, 0, 0, 1])
    assert network._repr_svg_().startswith("<svg")
    exported = {}
    exec(source_code(network, "python"), exported)
    assert exported["activate"]([1, 0, 0, 1]) == network.activate([1, 0, 0, 1])
    samples = [([1, 0, 0, 1], [0.5, -0.5])]
    refnet.train(network, samples, epochs=500, rate=0.002, seed=1)
    assert network.activate([1, 0, 0, 1]) == pytest.approx([0.5, -0.5], abs=0.01)


@pytest.mark.parametrize(
    "layers, message",
    [
        ([[(0, 0)], [(0, 0), (1, 2, 3)]], r"\[1, 2, 3\] in layer 1 has 3 coordinates"),
        ([grid(60, 60), grid(60, 60)], "12,960,000 links; the limits"),
        ([[(0, math.nan)], [(0, 0)]], "a coordinate in layer 0"),
        ([["ab"], ["cd"]], "a coordinate in layer 0"),
        ([[(0, 0)]], "at least two layers"),
        ([[(0, 0)], []], "no empty layer"),
        ([[-1, 1], [0]], "lists of coordinates"),
    ],
    ids=range(7),
)
def test_an_error_names_the_fault_of_a_substrate(layers, message):
    with pytest.raises(RefnetError, match=message):
        Substrate(layers)


def test_a_huge_grid_and_a_cppn_that_does_not_fit_are_refused():
    with pytest.raises(RefnetError, match=r"columns \* rows"):
        grid(10**6, 10**6)
    substrate = Substrate([grid(2, 2), grid(1, 1)])
    with pytest.raises(RefnetError, match="inputs=6 and outputs=2, not 4 and 1"):
        substrate.network(refnet.layered([4, 1], seed=1))
    with pytest.raises(RefnetError, match="recurrent"):
        substrate.network({**make_cppn(substrate, 1), "recurrent": True})
