"""The winner and its fitness owe nothing to luck, or to scores that are outdated."""

import copy
import math
import random
from collections import Counter
from statistics import median

import pytest

import refnet
from refnet.tasks import xor
from tests.evolution.fitnesses import NOISE, Counted, noisy_xor, unseeded

each_way = pytest.mark.parametrize("seeded", [True, False])


def run(fitness, seeded, **options):
    fitness = fitness if seeded else unseeded(fitness)
    return refnet.evolve(fitness, 2, 1, seeded=seeded, **options)


@each_way
@pytest.mark.parametrize("generations", [1, 3, 25])
def test_the_claimed_fitness_is_what_the_winner_earns(seeded, generations):
    result = run(noisy_xor, seeded, generations=generations, seed=1)
    three_standard_errors = 3 * NOISE / math.sqrt(40)
    earned = xor.fitness(result.network)
    assert result.fitness == pytest.approx(earned, abs=three_standard_errors)


@each_way
def test_a_goal_that_only_luck_reaches_is_not_reached(seeded):
    result = run(noisy_xor, seeded, goal=4.1, generations=40, seed=1)
    assert max(generation.best for generation in result.history) > 4.1
    assert not result.solved


@each_way
def test_a_goal_within_reach_is_reached_in_earnest(seeded):
    result = run(noisy_xor, seeded, goal=3.7, seed=1)
    assert result.solved and xor.fitness(result.network) >= 3.7


@pytest.mark.parametrize("seed", range(20))
def test_full_marks_by_luck_are_no_solution(seed):
    """Half of all calls give the goal, whatever the network."""

    def coin(network, seed):
        return random.Random(f"{seed} {xor.fitness(network)}").choice([1, 0, 1, -1])

    assert not run(coin, True, goal=1, generations=3, seed=seed).solved


def test_rivals_share_a_seed_and_later_ones_get_another():
    seeds = []
    result = run(
        lambda network, seed: seeds.append(seed) or noisy_xor(network, seed),
        seeded=True,
        generations=2,
        settings="paper",
        seed=1,
    )
    assert list(Counter(seeds).values()) == [150, 150]
    assert result.fitness == max(generation.best for generation in result.history)


@pytest.mark.slow
def test_networks_stay_small_when_size_gains_nothing():
    winners = [run(noisy_xor, True, generations=80, seed=s).network for s in (1, 2, 3)]
    assert all(xor.fitness(network) > 3.9 for network in winners)
    assert median(network.size()[1] for network in winners) <= 20


@pytest.mark.parametrize("seed", range(6))
def test_the_winner_is_good_at_the_fitness_as_it_is_at_the_end(seed):
    """A curriculum: the easy lesson pays 1, and the later one at most 0.9."""
    calls = Counted(lambda: None)

    def hard(network):
        return 0.9 * xor.fitness(network) / 4

    def curriculum(network):
        calls()
        return network.activate([1, 1])[0] if calls.calls < 800 else hard(network)

    result = refnet.evolve(curriculum, 2, 1, evaluations=3500, seed=seed)
    assert result.fitness == hard(result.network) > 0.87


@pytest.fixture(scope="module")
def nearly_finished():
    """A population that has used about 1,600 of 2,100 calls."""

    def is_late(generation):
        return generation.evaluations >= 1600

    options = {"evaluations": 2100, "seed": 1, "watch": is_late}
    return refnet.evolve(xor.fitness, 2, 1, **options).population


@pytest.mark.parametrize("freak", [1000, -1000])
@pytest.mark.parametrize("call", range(1700, 2000, 37))
def test_one_freak_score_does_not_lose_the_best(nearly_finished, freak, call):
    population = copy.deepcopy(nearly_finished)
    counted = Counted(xor.fitness)
    # Resuming repeats the last call of each finalist, outside the budget.
    counted.calls = population.evaluations - len(population.finalists.queue)
    assert population.evaluations < call

    def fitness(network):
        earned = counted(network)
        return freak if counted.calls == call else earned

    result = refnet.evolve(fitness, population=population, evaluations=2100)
    assert xor.fitness(result.network) > 3.99


@pytest.mark.parametrize("seed", range(10))
def test_noise_that_only_good_networks_meet_is_not_missed(seed):
    luck = random.Random(seed)

    def level(network):
        progress = xor.fitness(network) / 4
        return progress / 2 if progress < 0.9 else float(luck.random() < 0.7)

    result = refnet.evolve(level, 2, 1, goal=0.99, evaluations=2000, seed=seed)
    assert not result.solved and result.fitness < 0.95


@each_way
def test_noise_on_a_huge_fitness_is_not_taken_for_rounding(seeded):
    def huge(network, seed):
        return 1e9 + noisy_xor(network, seed)

    result = run(huge, seeded, goal=1e9 + 4.1, generations=20, seed=1)
    earned = xor.fitness(result.network)
    assert not result.solved and result.fitness - 1e9 == pytest.approx(earned, abs=0.15)


@pytest.mark.parametrize("size", [2, 3, 5])
@pytest.mark.parametrize("generations", [1, 2, 4])
def test_a_tiny_noisy_run_has_a_finite_fitness(size, generations):
    options = {"generations": generations, "settings": {"size": size}}
    assert 0 < run(noisy_xor, True, seed=1, **options).fitness < 5


def quiz(network, seed):
    """One question, to pass or fail."""
    inputs, expected = random.Random(seed).choice(xor.CASES)
    return float(round(network.activate(inputs)[0]) == expected)


@pytest.mark.parametrize("seed", range(20))
def test_a_run_of_passes_is_not_taken_for_a_lack_of_noise(seed):
    options = {"goal": 1, "seeded": True, "seed": seed}
    earlier = refnet.evolve(xor.fitness, 2, 1, generations=2, seed=seed).population
    for result in (
        refnet.evolve(quiz, 2, 1, generations=2, **options),
        refnet.evolve(quiz, population=earlier, generations=4, **options),
    ):
        assert not result.solved or xor.is_all_correct(result.network)
    network = refnet.layered([2, 4, 1], seed=seed)
    assert not refnet.tune(network, quiz, 200, **options).solved or xor.is_all_correct(
        network
    )


@pytest.mark.parametrize("size", [2, 10, 150])
def test_a_game_that_is_usually_won_is_not_always_won(size):
    def game(network, seed):
        return random.Random(f"{seed} {xor.fitness(network)}").random() < 0.8

    options = {"goal": 0.99, "generations": 40, "settings": {"size": size}}
    assert not any(run(game, False, seed=seed, **options).solved for seed in range(5))


@pytest.mark.parametrize(
    "evaluations, deterministic, solved",
    [(55, False, False), (56, False, True), (2, True, True)],
)
def test_a_claim_needs_40_fresh_scores_or_a_promise(evaluations, deterministic, solved):
    """The first round takes 16 calls."""
    options = {"evaluations": evaluations, "deterministic": deterministic}
    assert refnet.evolve(lambda network: True, 2, 1, goal=1, **options).solved == solved
