import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refnet
from refnet import Link, Network, RefnetError, Unit
from refnet.pictures.pruned import size_chart
from refnet.pruning.cuts import bypass_unit, list_weights, remove_links
from refnet.rng import Rng
from refnet.tasks import xor
from tests.genomes import genomes


def linear_samples(seed, noise=0.0, scales=(1,) * 20):
    """The target needs inputs 2, 7 and 15 of 20."""
    rng = Rng(seed)
    samples = []
    for _ in range(80):
        x = rng.normals(20)
        target = 2 * x[2] - x[7] + 0.5 * x[15] + rng.within(noise)
        samples.append(([a * b for a, b in zip(x, scales)], [target]))
    return samples


def linear(*weights):
    links = [Link(source, weight) for source, weight in enumerate(weights)]
    return Network(len(weights), [Unit(0, 0.0, links, "identity")], [len(weights)])


def sources_of(network):
    return [link.source for unit in network.units for link in unit.links]


@pytest.mark.parametrize("noise", [0, 0.5])
@pytest.mark.parametrize("scales", [(1,) * 20, (0.1, 1, 10, 1) * 5])
def test_a_linear_task_keeps_its_three_links(noise, scales):
    network, samples = linear(*[0.0] * 20), linear_samples(1, noise, scales)
    stages = refnet.prune(network, samples=samples, seed=1)
    assert sources_of(network) == [2, 7, 15]
    assert [stage.links for stage in stages][:3] == [20, 16, 13]
    assert stages[-1].links == 0
    for stage in stages:
        assert stage.network.size() == (stage.hidden, stage.links)
        assert refnet.mean_loss(stage.network, samples) == stage.score


@pytest.mark.parametrize("weight, sources", [(0.07, [0]), (0.08, [0, 1])])
def test_a_doubling_of_the_links_must_earn_a_hundredth_of_the_gain(weight, sources):
    # The second link costs log2(3 / 2) / 100, or 0.0058, and earns about weight^2.
    samples = [([a, b], [a + weight * b]) for a in (-1, 1) for b in (-1, 1)]
    network = linear(0, 0)
    refnet.prune(network, samples)
    assert sources_of(network) == sources


def test_a_goal_for_the_loss_holds_on_the_validation_samples():
    network = refnet.layered([20, 2, 1], 1, activation="identity", output="identity")
    samples, validation = linear_samples(1, 0.1), linear_samples(2, 0.1)
    refnet.train(network, samples, 100, optimizer="lbfgs")
    stages = refnet.prune(network, samples, goal=0.01, validation=validation)
    assert network.size() == (0, 3)
    assert refnet.mean_loss(network, validation) == stages[-1].score <= 0.01


def test_a_recurrent_network_keeps_the_loop_that_it_needs():
    links = [Link(source, 0.1) for source in range(3)]
    network = Network(2, [Unit(0, 0.0, links, "identity")], [2], recurrent=True)
    rows = [Rng(step).normals(2) for step in range(30)]
    totals = [[math.fsum(row[1] for row in rows[: end + 1])] for end in range(30)]
    refnet.prune(network, [(rows, totals)])
    assert list_weights(network) == pytest.approx({(1, 2): 1, (2, 2): 1})


def test_an_evolved_xor_keeps_one_hidden_unit_and_its_goal():
    growing = {"start_hidden": 3}
    network = refnet.evolve(
        xor.fitness, 2, 1, goal=3.9, seed=1, settings=growing
    ).network
    stages = refnet.prune(network, fitness=xor.fitness, goal=3.9, seed=1)
    assert stages[0].hidden >= 3 and network.size() == (1, 5)
    assert xor.fitness(network) == stages[-1].score >= 3.9


def test_a_noisy_cost_is_pruned_repeatably():
    def cost(network, seed):
        draw = random.Random(seed)
        rows = [[draw.uniform(-1, 1) for _ in range(4)] for _ in range(5)]
        return sum(abs(network.activate(row)[0] - row[1]) for row in rows) / 5

    def pruned():
        network = linear(0.05, 1, -0.05, 0.05)
        options = {"minimize": True, "seeded": True, "evaluations": 400}
        refnet.prune(network, fitness=cost, goal=0.1, seed=1, **options)
        return network

    assert sources_of(pruned()) == [1]
    assert refnet.parameters(pruned()) == refnet.parameters(pruned())


def test_a_goal_that_is_met_exactly_is_reached():
    network = linear(1, 1)
    refnet.prune(network, fitness=lambda _: 0.1, goal=0.1, seed=1)
    assert network.size() == (0, 0)


def test_a_watch_stops_the_run_and_ctrl_c_changes_nothing():
    def interrupt(stage):
        if stage.links < 10:
            raise KeyboardInterrupt

    network, samples = linear(*[0.5] * 20), linear_samples(1)
    with pytest.raises(KeyboardInterrupt):
        refnet.prune(network, samples, watch=interrupt)
    assert refnet.parameters(network) == [0, *[0.5] * 20]
    stages = refnet.prune(network, samples, watch=lambda stage: stage.links < 20)
    assert [stage.links for stage in stages] == [20, 16]
    assert size_chart(stages).count("<circle") == 2


@pytest.mark.parametrize(
    "options, message",
    [
        ({}, "either samples=, or a function"),
        ({"fitness": 3.9}, "either samples=, or a function"),
        ({"samples": [([1], [0])], "fitness": abs}, "either samples="),
        ({"samples": [([1, 2], [0])]}, "sample 0 has 2 inputs"),
        ({"samples": [([1], [0])], "goal": math.nan}, "goal must be"),
        ({"samples": [([1], [0])], "goal": 1}, "scores 2 before .* goal of 1;"),
        ({"fitness": lambda _: 3, "goal": 3.9}, "scores 3 before .* goal of 3.9;"),
        ({"fitness": lambda _: None, "goal": 1}, "must be a number, not None"),
    ],
)
def test_bad_input_leaves_the_network_whole(options, message):
    network = linear(2)
    with pytest.raises(RefnetError, match=message):
        refnet.prune(network, **options)
    assert refnet.parameters(network) == [0, 2]


@given(genomes(), st.data())
def test_a_cut_computes_what_weights_of_0_do(genome, data):
    # A unit that loses all its links is removed, so its output must then be 0.
    for gene in genome["nodes"].values():
        gene.update(bias=0.0, activation="tanh")
    network = refnet.decode(genome)
    cut = [ends for ends in list_weights(network) if data.draw(st.booleans())]
    smaller = remove_links(network, cut)
    for target, unit in enumerate(network.units, network.inputs):
        for link in unit.links:
            link.weight *= (link.source, target) not in cut
    for step in range(3):
        inputs = Rng(step).normals(network.inputs)
        assert smaller.activate(inputs) == network.activate(inputs)
    for position, unit in enumerate(smaller.units, smaller.inputs):
        is_used = unit.links and position in sources_of(smaller)
        assert is_used or position in smaller.outputs


def test_a_bypass_gives_a_units_sources_to_its_readers():
    hidden = Unit(1, 0.0, [Link(0, 2.0), Link(1, 3.0)])
    network = Network(2, [hidden, Unit(0, 0.0, [Link(1, 4.0), Link(2, 5.0)])], [3])
    assert list_weights(bypass_unit(network, 2)) == {(0, 2): 0, (1, 2): 4}
