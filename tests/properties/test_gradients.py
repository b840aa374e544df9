"""What is true of every loss, gradient and training step."""

import math
from statistics import fmean

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

import refnet
from refnet.functions import ACTIVATIONS
from tests.properties.strategies import examples, genomes, make_rows, randoms, seeds

usual = examples(1 / 3)
expensive = examples(1 / 6)
STEP = 1e-7  # of a finite difference
# Each loss, and whether the outputs go through softmax.
LOSSES = [
    ("squared", False),
    ("squared", True),
    ("cross_entropy", False),
    ("cross_entropy", True),
]
losses = st.sampled_from(LOSSES)


def decode_for(loss, softmax, genome):
    """Without softmax, the cross-entropy needs logistic outputs."""
    if loss == "cross_entropy" and not softmax:
        for id in range(genome["outputs"]):
            genome["nodes"][id]["activation"] = "logistic"
    return refnet.decode({**genome, "softmax": softmax})


def make_samples(network, random, count=2, scale=2):
    """For a recurrent network they are sequences, with some steps not scored."""
    samples = []
    for _ in range(count):
        steps = random.randint(2, 5) if network.recurrent else 1
        inputs = make_rows(steps, network.inputs, random, -scale, scale)
        targets = make_rows(steps, len(network.outputs), random, 0, 1)
        if network.recurrent:
            earlier = [random.choice([row, None]) for row in targets[:-1]]
            samples.append((inputs, [*earlier, targets[-1]]))
        else:
            samples.append((inputs[0], targets[0]))
    return samples


def compute_textbook_loss(network, samples, loss):
    """The loss from the outputs alone, sharing no code with the backward pass.

    An example is discarded if rounding would spoil this calculation: if a value is
    huge, or if the cross-entropy would take the logarithm of nearly 0.
    """

    def of_output(y, t):
        if loss == "squared":
            return (y - t) ** 2 / 2
        if network.softmax:
            assume(y > 1e-6)
            return -t * math.log(y)
        assume(1e-3 < y < 1 - 1e-3)
        return -t * math.log(y) - (1 - t) * math.log(1 - y)

    def of_sample(sample):
        network.reset()
        scored = []
        for inputs, targets in zip(*sample) if network.recurrent else [sample]:
            outputs = network.activate(inputs)
            assume(all(abs(value) < 50 for value in network.values))
            if targets is not None:
                scored.append(sum(map(of_output, outputs, targets)))
        return fmean(scored)

    return fmean(map(of_sample, samples))


def check_against_finite_differences(network, loss, random):
    """Move all the parameters a little, in a random direction, and watch the loss.

    The slope in that direction must be the dot product of the direction and the
    gradient. A wrong derivative of any one parameter would change that product.
    """
    samples = make_samples(network, random)
    start = refnet.parameters(network)
    direction = [random.choice([-1, 1]) * random.uniform(0.5, 1) for _ in start]

    def loss_at(step):
        moved = [number + step * d for number, d in zip(start, direction)]
        refnet.set_parameters(network, moved)
        return compute_textbook_loss(network, samples, loss)

    behind, ahead, here = loss_at(-STEP), loss_at(STEP), loss_at(0)
    left = (here - behind) / STEP
    right = (ahead - here) / STEP
    # The two slopes differ at a kink or near a pole, where a difference says nothing.
    assume(left == approx(right, rel=1e-5, abs=1e-6))
    gradient = refnet.gradient(network, samples, loss)
    slope = sum(g * d for g, d in zip(gradient, direction))
    assert slope == approx((left + right) / 2, rel=1e-4, abs=1e-5)


# The loss and its gradient


@usual
@given(genomes(), losses, randoms)
def test_the_loss_is_the_mean_of_the_textbook_formula(genome, kind, random):
    loss, softmax = kind
    network = decode_for(loss, softmax, genome)
    samples = make_samples(network, random)
    expected = compute_textbook_loss(network, samples, loss)
    assert refnet.mean_loss(network, samples, loss) == approx(expected, abs=1e-9)


@pytest.mark.parametrize("loss, softmax", LOSSES)
@usual
@given(genomes(recurrent=False, activations=tuple(ACTIVATIONS)), randoms)
def test_the_gradient_is_the_slope_of_the_loss(loss, softmax, genome, random):
    check_against_finite_differences(decode_for(loss, softmax, genome), loss, random)


@pytest.mark.parametrize("loss, softmax", LOSSES)
@usual
@given(genomes(recurrent=True, activations=tuple(ACTIVATIONS)), randoms)
def test_the_gradient_is_the_slope_through_time(loss, softmax, genome, random):
    check_against_finite_differences(decode_for(loss, softmax, genome), loss, random)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@expensive
@given(data=st.data(), random=randoms)
def test_the_gradient_is_the_slope_for_every_activation(activation, data, random):
    genome = data.draw(genomes(activations=[activation], max_hidden=5))
    check_against_finite_differences(refnet.decode(genome), "squared", random)


@usual
@given(
    st.lists(st.integers(2, 9), min_size=2, max_size=5),
    st.sampled_from(list(ACTIVATIONS)),
    losses,
    randoms,
)
def test_the_gradient_is_the_slope_in_layered_networks(sizes, activation, kind, random):
    loss, softmax = kind
    output = "softmax" if softmax else "logistic"
    seed = random.randrange(1000)
    network = refnet.layered(sizes, seed, activation=activation, output=output)
    check_against_finite_differences(network, loss, random)


@expensive
@given(seeds, st.booleans(), randoms)
def test_the_gradient_is_the_slope_in_evolved_networks(seed, recurrent, random):
    settings = {"size": 6, "add_node_rate": 0.4, "logistic_gain": 0.5}
    run = refnet.Population(2, 2, recurrent=recurrent, settings=settings, seed=seed)
    for _ in range(4):
        run.tell([len(network.units) for network in run.ask()])
    check_against_finite_differences(refnet.decode(run.best), "squared", random)


@usual
@given(genomes(), randoms)
def test_computing_a_gradient_changes_no_parameter(genome, random):
    network = refnet.decode(genome)
    before = refnet.parameters(network)
    refnet.gradient(network, make_samples(network, random))
    assert refnet.parameters(network) == before


@usual
@given(genomes(), randoms)
def test_a_gradient_does_not_depend_on_earlier_passes(genome, random):
    network = refnet.decode(genome)
    samples = make_samples(network, random)
    first = refnet.gradient(network, samples)
    refnet.gradient(network, make_samples(network, random))
    assert refnet.gradient(network, samples) == first


@usual
@given(genomes(), randoms)
def test_the_gradient_of_a_batch_is_the_mean_of_its_samples_gradients(genome, random):
    network = refnet.decode(genome)
    samples = make_samples(network, random, count=3)
    singles = [refnet.gradient(network, [sample]) for sample in samples]
    expected = [fmean(column) for column in zip(*singles)]
    assert refnet.gradient(network, samples) == approx(expected, abs=1e-9, rel=1e-6)


@usual
@given(genomes(), st.integers(0, 3), randoms)
def test_a_sample_of_weight_n_counts_as_n_copies(genome, n, random):
    network = refnet.decode(genome)
    one, other = make_samples(network, random)
    weighted = refnet.gradient(network, [(*one, n), (*other, 1)])
    repeated = refnet.gradient(network, [one] * n + [other])
    assert weighted == approx(repeated, abs=1e-9, rel=1e-6)


@usual
@given(genomes(recurrent=False), randoms)
def test_the_gradient_of_a_perfect_fit_is_0(genome, random):
    network = refnet.decode(genome)
    rows = make_rows(3, network.inputs, random)
    samples = [(row, network.activate(row)) for row in rows]
    assert not any(refnet.gradient(network, samples))


@usual
@given(genomes(recurrent=True), randoms)
def test_a_truncation_as_long_as_the_sequence_changes_nothing(genome, random):
    network = refnet.decode(genome)
    samples = make_samples(network, random, count=1)
    truncated = refnet.gradient(network, samples, truncate=len(samples[0][0]))
    assert truncated == refnet.gradient(network, samples)


# Training


@usual
@given(genomes(), randoms)
def test_a_step_of_descent_follows_the_gradient_at_the_old_weights(genome, random):
    network = refnet.decode(genome)
    samples = make_samples(network, random, count=1)
    pairs = zip(refnet.parameters(network), refnet.gradient(network, samples))
    expected = [weight - 0.01 * derivative for weight, derivative in pairs]
    refnet.train(network, samples, epochs=1, rate=0.01)
    assert refnet.parameters(network) == approx(expected, abs=1e-9, rel=1e-9)


@usual
@given(genomes(), st.floats(0.01, 2), randoms)
def test_clipping_shortens_only_a_gradient_that_is_too_long(genome, clip, random):
    network = refnet.decode(genome)
    samples = make_samples(network, random, count=1)
    start = refnet.parameters(network)
    length = math.hypot(*refnet.gradient(network, samples))
    refnet.train(network, samples, epochs=1, rate=1, clip=clip)
    moved = math.dist(start, refnet.parameters(network))
    assert moved == approx(min(length, clip), abs=1e-9)


@pytest.mark.parametrize("optimizer", [None, "lbfgs"])
@usual
@given(genomes(recurrent=False), st.sampled_from([1, 1000]), st.integers(1, 4), randoms)
def test_neither_the_default_training_nor_lbfgs_raises_the_loss(
    optimizer, genome, scale, epochs, random
):
    network = refnet.decode(genome)
    samples = make_samples(network, random, count=3, scale=scale)
    before = refnet.mean_loss(network, samples)
    refnet.train(network, samples, epochs, seed=1, optimizer=optimizer)
    assert refnet.mean_loss(network, samples) <= before
