import math
from fractions import Fraction

import pytest

import refnet
from refnet import Link, Network, RefnetError, Unit
from refnet.backprop.layers import read_sizes
from refnet.functions import ACTIVATIONS
from refnet.tasks import xor
from tests.genomes import genome_of, node

XOR = [(inputs, [target]) for inputs, target in xor.CASES]
ONE = [([2.0], [0.0])]


def line():
    """y = 1 + 0.5 x. On ONE, y is 2, the loss 2, and the gradient (y, 2y) = (2, 4)."""
    return Network(1, [Unit(0, 1.0, [Link(0, 0.5)], "identity")], [1])


def after(samples=ONE, **options):
    network = line()
    refnet.train(network, samples, shuffle=False, **options)
    return refnet.parameters(network)


def test_descent_by_hand():
    assert after(epochs=1) == pytest.approx([0.8, 0.1])
    # Then y = 1, so the gradient is (1, 2).
    assert after(epochs=2) == pytest.approx([0.7, -0.1])
    assert after(epochs=0) == [1.0, 0.5]


def test_momentum_by_hand():
    # The velocity is (2, 4), then 0.5 * (2, 4) + (1, 2).
    assert after(epochs=2, momentum=0.5) == pytest.approx([0.6, -0.3])


def test_a_momentum_or_a_decay_of_1_is_not_plain_descent():
    assert after(epochs=2, momentum=1) == pytest.approx([0.5, -0.5])
    assert after(epochs=1, decay=1) == pytest.approx([0.8, 0.05])


def test_decay_shrinks_weights_but_not_biases():
    assert after(epochs=1, decay=2.0) == pytest.approx([0.8, 0.5 - 0.1 * (4 + 2 * 0.5)])


def test_decay_reaches_the_weights_of_every_unit():
    network = refnet.layered([1, 1, 1], activation="identity", output="identity")
    refnet.set_parameters(network, [1, 2, 3, 4])
    # The output is 3 + 4 * (1 + 2 * 0) = 7, so only the decay moves anything.
    refnet.train(network, [([0], [7])], epochs=1, rate=0.5, decay=1)
    assert refnet.parameters(network) == [1, 1, 3, 2]


def test_adam_by_hand():
    assert after(epochs=1, optimizer="adam") == pytest.approx([0.999, 0.499])
    # The first step is the rate, and leaves y = 1.7.
    # The weight's derivatives are twice the bias's.
    m = (0.9 * 0.1 * 2 + 0.1 * 1.7) / (1 - 0.81)
    v = (0.999 * 0.001 * 4 + 0.001 * 2.89) / (1 - 0.998001)
    second = 0.1 * m / math.sqrt(v)
    assert after(epochs=2, optimizer="adam", rate=0.1) == pytest.approx(
        [0.9 - second, 0.4 - second]
    )


def test_adams_epsilon_damps_a_tiny_gradient():
    moved = after([([0.0], [1.0 - 1e-8])], epochs=1, optimizer="adam", rate=1.0)
    assert moved == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize("clip, share", [(4.5, 1), (4.4, 4.4 / math.sqrt(20))])
def test_only_a_longer_gradient_is_clipped(clip, share):
    expected = [1 - 0.2 * share, 0.5 - 0.4 * share]
    assert after(epochs=1, clip=clip) == pytest.approx(expected)


def test_a_batch_steps_by_its_mean_and_the_last_may_be_short():
    samples = [([2.0], [0.0]), ([0.0], [0.0]), ([1.0], [0.0])]
    network = line()
    history = refnet.train(network, samples, 1, batch=2, shuffle=False)
    # The mean of (2, 4) and (1, 0) leads to (0.85, 0.3). Then y = 1.15.
    assert refnet.parameters(network) == pytest.approx([0.735, 0.185])
    assert history == [(1, pytest.approx((2 + 0.5 + 1.15**2 / 2) / 3), None)]


def test_history_has_the_mean_loss_as_met():
    assert refnet.train(line(), ONE * 2, 1) == [(1, pytest.approx((2 + 0.5) / 2), None)]
    assert len(refnet.train(line(), ONE)) == 500


def test_xor_is_learned_repeatably_and_the_samples_are_left_alone():
    def trained(seed):
        network = refnet.layered([2, 4, 1], seed=1)
        refnet.train(network, XOR, epochs=600, rate=2.0, seed=seed)
        return network

    assert xor.is_all_correct(trained(1))
    assert refnet.parameters(trained(1)) == refnet.parameters(trained(1))
    assert refnet.parameters(trained(1)) != refnet.parameters(trained(2))
    assert [inputs for inputs, _ in XOR] == [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize(
    "options, epochs", [({"patience": 3}, 5), ({"patience": 1}, 3), ({}, 12)]
)
def test_early_stopping_keeps_the_best_weights(options, epochs):
    network = line()  # y at x = 2 halves in each epoch: 1, 0.5, 0.25, ...
    history = refnet.train(network, ONE, validation=[([2.0], [0.45])], **options)
    assert len(history) == epochs
    assert history[1].validation_loss == pytest.approx(0.05**2 / 2)
    assert network.activate([2.0]) == pytest.approx([0.5])


def test_a_validation_loss_of_0_cannot_be_beaten():
    network = line()
    assert len(refnet.train(network, ONE, validation=[([2.0], [1.0])], patience=2)) == 3
    assert network.activate([2.0]) == [1.0]


def test_an_equal_validation_loss_is_no_gain():
    assert len(refnet.train(line(), ONE, rate=0, validation=ONE, patience=2)) == 3


class bool_:
    """NumPy's truth value, by its name before version 2. It is no `bool`."""

    def __init__(self, value):
        self.value = value

    def __bool__(self):
        return self.value


@pytest.mark.parametrize(
    "watch",
    [
        lambda epoch: epoch.number == 4 or "text",
        lambda epoch: epoch.number == 4 or 1,
        lambda epoch: bool_(epoch.number == 4),
    ],
)
def test_only_true_from_watch_stops_the_run(watch):
    assert len(refnet.train(line(), ONE, 9, watch=watch)) == 4


def test_an_epoch_prints_as_a_line_of_progress():
    assert str(refnet.Epoch(1200, 0.123456, None)) == "epoch 1,200: loss 0.1235"
    assert str(refnet.Epoch(1, 2.0, 0.5)) == "epoch 1: loss 2, validation loss 0.5"


def test_other_kinds_of_number_leave_plain_floats():
    network = refnet.layered([1, 1], 1, weight_range=Fraction(1, 2))
    refnet.train(network, [([Fraction(1)], [True])], 2, Fraction(1, 10))
    refnet.set_parameters(network, [Fraction(1, 4), refnet.parameters(network)[1]])
    assert set(map(type, refnet.parameters(network))) == {float}


def test_annealing_by_hand():
    # The second step is at half the rate, along (1, 2).
    assert after(epochs=2, anneal=True) == pytest.approx([0.75, 0.0])


def test_jitter_is_uniform_noise_on_the_inputs_alone():
    network = Network(1, [Unit(0, 0.0, [Link(0, 1.0)], "identity")], [1])
    samples = [([5.0], [5.0])] * 2000
    (epoch,) = refnet.train(network, samples, 1, rate=0, seed=1, jitter=3)
    assert epoch.loss == pytest.approx(3**2 / 3 / 2, rel=0.05)  # half the variance
    assert samples[0] == ([5.0], [5.0])


def test_a_sample_of_weight_3_counts_as_three():
    one = ([2.0], [0.0])
    other = ([1.0], [5.0])
    repeated = [one, one, one, other]
    weighted = [(*one, 300), (*other, 100), ([9.0], [9.0], 0)]
    for function in (refnet.mean_loss, refnet.gradient):
        assert function(line(), weighted) == pytest.approx(function(line(), repeated))
    expected = after(repeated, epochs=3, batch=4)
    assert after(weighted, epochs=3, batch=3) == pytest.approx(expected)


def test_a_sample_without_a_weight_has_the_weight_1():
    # The losses are 2 and 0.5.
    samples = [([2.0], [0.0]), ([0.0], [0.0], 2)]
    assert refnet.mean_loss(line(), samples) == pytest.approx((2 + 2 * 0.5) / 3)


def test_sample_weights_scale_online_steps():
    # The weights become 2 and 0, so there is one step, of twice the usual size.
    samples = [([2.0], [0.0], 7), ([1.0], [5.0], 0)]
    assert after(samples, epochs=1) == pytest.approx([0.6, -0.3])


def test_a_long_batch_is_the_mean_of_its_samples():
    network = refnet.layered([1, 4, 1], 1, activation="relu")
    samples = [([math.sin(i)], [i % 2]) for i in range(333)]
    singles = [refnet.gradient(network, [sample]) for sample in samples]
    expected = [math.fsum(column) / len(samples) for column in zip(*singles)]
    assert refnet.gradient(network, samples) == pytest.approx(expected)


@pytest.mark.parametrize("output", ACTIVATIONS)
def test_just_the_targets_that_an_output_cannot_reach_are_refused(output):
    reached = [ACTIVATIONS[output](z / 8) for z in range(-8000, 8001)]
    network = refnet.layered([1, 1], 1, output=output)
    refnet.train(network, [([0], [min(reached)]), ([0], [max(reached)])], 0)
    # These go on without a bound, though too slowly for the steps above to show it.
    if output not in ("log", "inv", "lelu"):
        for end, beyond in [(min(reached), -0.01), (max(reached), 0.01)]:
            if abs(end) < 2:
                with pytest.raises(RefnetError, match='output="identity"'):
                    refnet.train(network, [([0], [end + beyond])])


@pytest.mark.parametrize("output", ["logistic", "softmax"])
def test_an_unreachable_target_is_named(output):
    network = refnet.layered([1, 2], 1, output=output)
    with pytest.raises(
        RefnetError, match=f"sample 1 has the target 370, but a {output}"
    ):
        refnet.train(network, [([0], [0, 1 + 1e-15]), ([1], [0, 370])])


@pytest.mark.parametrize("options", [{}, {"momentum": 0.5}, {"batch": 2}])
@pytest.mark.parametrize("rate", [1.0, 1e308])
def test_divergence_names_the_rate_and_leaves_finite_weights(rate, options):
    network = line()
    with pytest.raises(RefnetError, match=r"diverged in epoch \d+: try a rate below"):
        refnet.train(network, ONE, 40, rate, **options)
    assert all(abs(number) < 1e6 for number in refnet.parameters(network))


@pytest.mark.parametrize("rate, epoch", [(0.72, 13), (0.725, 12)])
def test_divergence_is_a_billion_times_1_plus_the_first_loss(rate, epoch):
    # The loss starts at 2, and grows by (5 * rate - 1)^2: to 2.7e9 or 3.3e9 by 12.
    with pytest.raises(RefnetError, match=f"epoch {epoch}"):
        refnet.train(line(), ONE, 40, rate)


def test_divergence_at_the_default_rate_names_that_rate():
    with pytest.raises(RefnetError, match=r"0\.1\b"):
        refnet.train(line(), [([100.0], [0.0])], optimizer="descent")


def test_a_winner_can_be_fine_tuned_and_written_back():
    result = refnet.evolve(xor.fitness, 2, 1, goal=3.9, seed=1)
    refnet.train(result.network, XOR, 200, seed=1)
    tuned = refnet.write_back(result.genome, result.network)
    assert (
        xor.fitness(refnet.decode(tuned))
        == xor.fitness(result.network)
        > result.fitness
    )
    assert xor.fitness(refnet.decode(result.genome)) == result.fitness
    with pytest.raises(RefnetError, match="not this genome's"):
        refnet.write_back(genome_of(1, {0: node()}, []), line())


@pytest.mark.parametrize(
    "samples, options, message",
    [
        ([], {}, "at least one sample"),
        (ONE, {"validation": 0.2}, "validation samples must be a list"),
        (ONE, {"validation": []}, "at least one validation sample"),
        ([*ONE, ([1, 2], [0])], {}, "sample 1 has 2 inputs, not 1"),
        ([([1], [])], {}, "sample 0 has 0 targets, not 1"),
        ([([math.nan], [0])], {}, "sample 0 has a NaN or an infinity among its inputs"),
        ([([1], [math.inf])], {}, "among its targets"),
        ([([1], 0)], {}, "sample 0 must be a pair"),
        ([(["a"], [0])], {}, "sample 0 must be a pair"),
        ([({0: 1}, [0])], {}, "sample 0 must be a pair"),
        ([([1], [0], 1, 1)], {}, "sample 0 must be a pair"),
        ([([1], [0], -1)], {}, "sample 0 must have a finite weight"),
        ([([1], [0], math.nan)], {}, "sample 0 must have a finite weight"),
        ([([1], [0], math.inf)], {}, "sample 0.*weight"),
        ([([1], [0], 0)], {}, "of a weight above 0"),
        (ONE, {"jitter": -1}, "jitter must be"),
        ([([1], [1.5])], {"loss": "cross_entropy"}, "target outside 0 to 1"),
        ([([1], [-0.5])], {"loss": "cross_entropy"}, "target outside 0 to 1"),
        (ONE, {"loss": "cross_entropy"}, "needs logistic or softmax outputs"),
        (ONE, {"loss": "square"}, "unknown loss 'square'; did you mean 'squared'"),
        (ONE, {"optimizer": "sgd"}, "choose from descent, adam, lbfgs"),
        (ONE, {"optimizer": "lbfgs", "rate": 0.1}, "takes no rate"),
        (ONE, {"optimizer": "lbfgs", "batch": 2}, "takes no rate, batch"),
        (ONE, {"clip": 0}, "clip must be"),
        (ONE, {"truncate": 5}, "truncate needs a recurrent network"),
        (ONE, {"optimizer": "adam", "momentum": 0.9}, "momentum"),
        (ONE, {"momentum": 1.5}, "momentum"),
        (ONE, {"rate": -1}, "rate must be"),
        (ONE, {"rate": math.inf}, "rate must be"),
        (ONE, {"decay": -1}, "decay must be"),
        (ONE, {"epochs": 1.5}, "epochs must be a whole number"),
        (ONE, {"batch": 0}, "batch must be"),
        (ONE, {"batch": 1.5}, "batch must be"),
        (ONE, {"patience": 0}, "patience must be"),
        (ONE, {"patience": 1.5}, "patience must be"),
    ],
)
def test_bad_input_is_refused_before_any_step(samples, options, message):
    network = line()
    with pytest.raises(RefnetError, match=message):
        refnet.train(network, samples, **options)
    assert refnet.parameters(network) == [1.0, 0.5]


@pytest.mark.parametrize("call", [refnet.train, refnet.gradient])
def test_what_cannot_be_differentiated_is_named(call):
    with pytest.raises(RefnetError, match="not a dict; refnet.decode"):
        call(genome_of(1, {0: node()}, []), ONE)
    with pytest.raises(RefnetError, match="unit 0's aggregation, 'max'"):
        call(refnet.decode(genome_of(1, {0: node(aggregation="max")}, [])), ONE)


def test_layers_are_dense():
    assert refnet.layered([1, 1]).size() == (0, 1)
    network = refnet.layered([2, 3, 1, 2], 1, activation="tanh", output="softmax")
    sources = [[link.source for link in unit.links] for unit in network.units]
    assert sources == [[0, 1]] * 3 + [[2, 3, 4], [5], [5]]
    assert [unit.activation for unit in network.units] == ["tanh"] * 4 + [
        "identity"
    ] * 2
    assert [unit.id for unit in network.units] == [2, 3, 4, 5, 0, 1]
    assert network.outputs == [6, 7] and sum(network.activate([1, 2])) == pytest.approx(
        1
    )


@pytest.mark.parametrize(
    "options, limit",
    [({}, 1), ({"weight_range": 3}, 3), ({"weight_range": None}, 0.25)],
)
def test_initial_weights(options, limit):
    numbers = refnet.parameters(refnet.layered([60, 36], 1, **options))
    assert [min(numbers), max(numbers)] == pytest.approx([-limit, limit], rel=0.01)


@pytest.mark.parametrize(
    "sizes, options, message",
    [
        ([3], {}, "at least the inputs and the outputs"),
        ([3, 0, 1], {}, "size of layer 1 must be a whole number of at least 1, not 0"),
        ([3, 1.5], {}, "size of layer 1"),
        ([3, 1], {"activation": "sigmoid"}, "unknown activation 'sigmoid'"),
        ([3, 1], {"output": "linear"}, "unknown output 'linear'"),
        ([3, 2, 1], {"output": "softmax"}, "softmax outputs .* at least 2"),
        ([3, 1], {"weight_range": -1}, "weight_range"),
    ],
)
def test_bad_layers_are_refused(sizes, options, message):
    with pytest.raises(RefnetError, match=message):
        refnet.layered(sizes, **options)


def test_more_than_ten_million_links_are_refused():
    # This does not call `layered`, which would take a gigabyte if the check failed.
    assert read_sizes([10**4, 1000]) == [10**4, 1000]
    with pytest.raises(RefnetError, match="10,000,000.*10010000"):
        read_sizes([10**4, 1001])


def test_the_wrong_number_of_parameters_is_refused():
    for numbers in ([1.0], [1.0, 2.0, 3.0]):
        with pytest.raises(RefnetError, match=f"2 parameters, not {len(numbers)}"):
            refnet.set_parameters(line(), numbers)
