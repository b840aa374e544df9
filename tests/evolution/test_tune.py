"""`tune`: the evolution strategy on the weights of a network."""

import math
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refnet
from refnet import RefnetError
from refnet.files import to_document
from refnet.tasks import xor
from tests.evolution.fitnesses import NOISE, Counted, noisy_xor, unseeded
from tests.genomes import genomes


def line_error(network):
    return sum((network.activate([x])[0] - (50 + 20 * x)) ** 2 for x in (-1, 0, 1))


def test_tune_fits_in_place_within_its_calls():
    network = refnet.layered([1, 1], seed=1, output="identity")
    counted = Counted(line_error)
    fit = refnet.tune(network, counted, evaluations=1500, seed=1, minimize=True)
    assert refnet.parameters(network) == pytest.approx([50, 20], abs=1e-3)
    assert fit.fitness == line_error(network) and not fit.solved
    assert fit.evaluations == counted.calls <= 1500


@given(genomes(), st.integers(1, 60))
def test_tune_never_makes_a_network_worse(genome, evaluations):
    def fitness(network):
        return -abs(network.activate([0.5] * network.inputs)[0] - 0.3)

    network = refnet.decode(genome)
    fit = refnet.tune(network, fitness, evaluations, seed=1)
    assert fit.evaluations <= evaluations
    assert fit.fitness == fitness(network) >= fitness(refnet.decode(genome))


def test_tune_stops_at_its_goal_with_the_same_bits_on_workers():
    networks = [refnet.layered([2, 4, 1], seed=1) for _ in range(2)]
    alone = refnet.tune(networks[0], xor.fitness, seed=1, goal=3.9)
    with ThreadPoolExecutor(2) as pool:
        shared = refnet.tune(networks[1], xor.fitness, seed=1, goal=3.9, executor=pool)
    assert alone.solved and alone.evaluations < 1500 and alone == shared
    assert refnet.parameters(networks[0]) == refnet.parameters(networks[1])


@pytest.mark.parametrize("seeded", [True, False])
@pytest.mark.parametrize("goal", [None, 3.7, 4.2])
def test_under_noise_tune_claims_what_the_network_earns(seeded, goal):
    network = refnet.layered([2, 4, 1], seed=1)
    fitness = noisy_xor if seeded else unseeded(noisy_xor)
    fit = refnet.tune(network, fitness, 4000, seed=1, seeded=seeded, goal=goal)
    earned = xor.fitness(network)
    assert earned > 3.7 and fit.solved == (goal == 3.7)
    assert fit.fitness == pytest.approx(earned, abs=3 * NOISE / math.sqrt(40))


@pytest.mark.parametrize("seed", range(5))
def test_one_wild_row_does_not_hide_the_others(seed):
    def fitness(network):
        network.activate([-99, -99])
        return xor.fitness(network)

    network = refnet.layered([2, 4, 1], seed=seed)
    assert refnet.tune(network, fitness, goal=3.9, seed=seed).solved


@pytest.mark.parametrize("seed", range(3))
def test_inputs_that_barely_vary_are_learnt_from_minibatches(seed):
    def reward(network, seed, rows=8):
        draw = random.Random(seed).uniform
        xs = [draw(-1, 1) for _ in range(rows)]
        return -sum((network.activate([5 + x / 1000])[0] - x) ** 2 for x in xs) / rows

    network = refnet.layered([1, 1], seed=seed, output="identity")
    refnet.tune(network, reward, seed=seed, seeded=True)
    assert reward(network, -1, rows=100) > -0.01


def test_under_noise_the_scales_follow_the_inputs():
    calls = Counted(lambda: None)

    def reward(network, seed):
        calls()
        draw = random.Random(seed).choice
        for _ in range(40):
            network.activate([draw([-1, 1]) * (1 if calls.calls < 300 else 0.01)])
        return random.Random(seed).random()

    run = refnet.evolve(reward, 1, 1, evaluations=3000, seed=1, seeded=True)
    assert run.population.scales[0].width == pytest.approx(0.01, rel=0.05)


@pytest.mark.parametrize("stop", [1, 2, 11, 30])
@pytest.mark.parametrize("fitness, seeded", [(xor.fitness, False), (noisy_xor, True)])
def test_a_resumed_tuning_gives_the_same_results(tmp_path, stop, fitness, seeded):
    def tune(start, name, **options):
        options.update(seed=1, seeded=seeded, checkpoint=tmp_path / name)
        return refnet.tune(start, fitness, 800, **options)

    whole = tune(refnet.layered([2, 2, 1], seed=1), "whole")
    tune(refnet.layered([2, 2, 1], seed=1), "part", watch=lambda r: r.number == stop)
    rest = tune(refnet.load(tmp_path / "part"), "part")
    assert rest == whole and to_document(rest.network) == to_document(whole.network)
    assert (tmp_path / "part").read_bytes() == (tmp_path / "whole").read_bytes()


def test_under_noise_rival_outputs_do_not_saturate_into_a_tie():
    def reward(network, seed):  # Its weights would grow for ever.
        network.activate([1.0])
        return sum(unit.z for unit in network.units) + random.Random(seed).gauss(0, 9)

    network = refnet.layered([1, 2], seed=1)
    refnet.tune(network, reward, seed=1, seeded=True)
    assert all(0.5 < output < 1 - 1e-6 for output in network.activate([1.0]))


def test_a_fitness_without_bound_does_not_overflow():
    network = refnet.layered([1, 1], seed=1, output="identity")
    fit = refnet.tune(network, lambda n: n.activate([1])[0], 20_000, seed=1)
    assert 1e20 < fit.fitness < math.inf


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"network": {}}, "tune takes a network"),
        ({"evaluations": 0}, "evaluations must be"),
        ({"fitness": lambda network: math.nan}, "must be a number, not nan"),
    ],
)
def test_bad_arguments(arguments, message):
    usual = {"network": refnet.layered([2, 1], seed=1), "fitness": xor.fitness}
    with pytest.raises(RefnetError, match=message):
        refnet.tune(**{**usual, **arguments})
