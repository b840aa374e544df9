import math
from statistics import fmean

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import refnet
from refnet import Link, Network, Unit
from refnet.functions import ACTIVATIONS, DERIVATIVES
from tests.genomes import genomes, weights

LOSSES = [
    ("squared", False),
    ("squared", True),
    ("cross_entropy", False),
    ("cross_entropy", True),
]
KINKS = {
    **dict.fromkeys(["relu", "abs", "elu", "lelu", "selu", "inv", "log"], (0,)),
    "clamped": (-1, 1),
    "hat": (-1, 0, 1),
}


def steps_of(network, sample):
    """Each step's inputs and targets, from a reset."""
    network.reset()
    return zip(*sample) if network.recurrent else [sample]


def textbook_loss(network, samples, loss):
    """From the outputs alone, sharing nothing with the backward pass."""

    def of_output(y, t):
        if loss == "squared":
            return (y - t) ** 2 / 2
        return -t * math.log(y) - (0 if network.softmax else (1 - t) * math.log(1 - y))

    def of_sample(sample):
        steps = [(network.activate(x), t) for x, t in steps_of(network, sample)]
        return fmean(sum(map(of_output, y, t)) for y, t in steps if t is not None)

    return fmean(map(of_sample, samples))


def samples_for(network):
    inputs = st.tuples(*[weights] * network.inputs)
    targets = st.tuples(*[st.floats(0, 1)] * len(network.outputs))
    sample = st.tuples(inputs, targets)
    if network.recurrent:
        steps = st.lists(st.tuples(inputs, st.none() | targets), min_size=1, max_size=4)
        sample = st.builds(lambda first, last: list(zip(*first, last)), steps, sample)
    return st.lists(sample, min_size=1, max_size=2)


def assume_smooth(network, sample):
    """Differences mean nothing across a kink, or near a pole."""
    for inputs, _ in steps_of(network, sample):
        network.activate(inputs)
        assume(max(map(abs, network.values)) < 20)
        for unit in network.units:
            kinks = KINKS.get(unit.activation, ())
            assume(abs(unit.z) < 10)
            assume(all(abs(unit.z - kink) > 0.02 for kink in kinks))


def check_against_finite_differences(network, loss, data):
    samples = data.draw(samples_for(network))
    for sample in samples:
        assume_smooth(network, sample)
    start, step = refnet.parameters(network), 1e-6
    gradient = refnet.gradient(network, samples, loss)
    assert refnet.parameters(network) == start
    assert refnet.gradient(network, samples, loss) == gradient  # No state carries over.
    expected = textbook_loss(network, samples, loss)
    assert refnet.mean_loss(network, samples, loss) == pytest.approx(expected)
    differences = []
    for i in range(len(start)):
        sides = []
        for sign in (1, -1):
            refnet.set_parameters(
                network, [*start[:i], start[i] + sign * step, *start[i + 1 :]]
            )
            sides.append(textbook_loss(network, samples, loss))
        differences.append((sides[0] - sides[1]) / (2 * step))
    assert gradient == pytest.approx(differences, rel=1e-4, abs=1e-5)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("loss, softmax", LOSSES)
@settings(max_examples=10, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.integers(1, 3), min_size=3, max_size=4),
    st.integers(0, 10**6),
    st.data(),
)
def test_every_activation_and_loss_on_layered_networks(
    activation, loss, softmax, sizes, seed, data
):
    output = "softmax" if softmax else activation if loss == "squared" else "logistic"
    network = refnet.layered(
        [*sizes[:-1], sizes[-1] + softmax], seed, activation=activation, output=output
    )
    check_against_finite_differences(network, loss, data)


@pytest.mark.parametrize("loss, softmax", LOSSES)
@pytest.mark.parametrize("recurrent", [False, True])
@settings(suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_every_loss_on_networks_of_any_shape(loss, softmax, recurrent, data):
    genome = data.draw(genomes(tuple(ACTIVATIONS), st.just(recurrent)))
    if loss == "cross_entropy" and not softmax:
        for id in range(genome["outputs"]):
            genome["nodes"][id]["activation"] = "logistic"
    check_against_finite_differences(
        refnet.decode({**genome, "softmax": softmax}), loss, data
    )


@pytest.mark.parametrize("activation", ACTIVATIONS)
@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_every_activation_through_time(activation, data):
    network = refnet.decode(data.draw(genomes((activation,), st.just(True))))
    links = [link for unit in network.units for link in unit.links]
    assume(any(link.source >= network.inputs and link.weight for link in links))
    check_against_finite_differences(network, "squared", data)


@settings(max_examples=10)
@given(seed=st.integers(0, 1000), data=st.data())
def test_evolved_networks(seed, data):
    growth = {"size": 10, "add_node_rate": 0.4, "logistic_gain": 0.5}
    result = refnet.evolve(
        lambda n: n.size()[1], 2, 2, generations=6, seed=seed, settings=growth
    )
    check_against_finite_differences(result.network, "squared", data)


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
