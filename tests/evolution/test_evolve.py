import copy
import math
import os
import random
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refnet
from refnet import PRESETS, RefnetError
from refnet.evolution import budget
from refnet.files import to_document
from refnet.tasks import poles, xor
from tests.evolution.fitnesses import Counted, noisy_xor

SMALL = {"seed": 1, "settings": {"size": 20}}


def run(fitness=xor.fitness, **options):
    return refnet.evolve(fitness, 2, 1, **{**SMALL, **options})


@pytest.mark.parametrize("seed", range(10))
def test_xor_is_solved(seed):
    calls = []
    result = refnet.evolve(
        lambda n: calls.append(n) or xor.fitness(n), 2, 1, goal=3.9, seed=seed
    )
    assert result.solved and result.fitness == xor.fitness(result.network) >= 3.9
    assert result.evaluations == len(calls) < 6000
    assert all(generation.best < 3.9 for generation in result.history[:-1])


def test_two_poles_are_balanced():
    result = refnet.evolve(
        lambda n: poles.steps_balanced(n, 500), 6, 1, goal=500, seed=1
    )
    assert result.solved and result.evaluations < 5000


def test_minimizing_mirrors_maximizing():
    high = run(goal=3.5)
    low = run(
        lambda n: -xor.fitness(n), goal=-3.5, settings={"size": 20, "minimize": True}
    )
    assert low.solved and (low.genome, low.fitness) == (high.genome, -high.fitness)


def test_watch_sees_every_generation_and_can_stop():
    seen = []
    result = run(
        watch=lambda generation: seen.append(generation) or generation.number == 3
    )
    assert seen == result.history and len(seen) == 3 and not result.solved


def test_an_exception_in_the_fitness_function_leaves_the_population_as_it_was():
    population = run(generations=2).population
    before = to_document(population)
    with pytest.raises(ZeroDivisionError):
        refnet.evolve(lambda network: 1 / 0, population=population)
    assert to_document(population) == before


def test_any_executor_gives_the_same_bits():
    options = {"generations": 8, "seeded": True}
    expected = run(noisy_xor, **options)
    for kind in (ThreadPoolExecutor, ProcessPoolExecutor):
        with kind(2) as pool:
            result = run(noisy_xor, executor=pool, **options)
        assert to_document(result.population) == to_document(expected.population)
        assert (result.fitness, result.genome) == (expected.fitness, expected.genome)


def die(network):
    os._exit(1)


@pytest.mark.parametrize(
    "fitness, message", [(lambda n: 0, "top level"), (die, "worker died")]
)
def test_trouble_with_workers_is_an_error_and_no_hang(fitness, message):
    with ProcessPoolExecutor(1) as pool, pytest.raises(RefnetError, match=message):
        run(fitness, executor=pool)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"generations": 0}, "generations must be"),
        ({"evaluations": 0.5}, "evaluations must be"),
        ({"seconds": -1}, "seconds must be"),
        ({"goal": math.nan}, "goal must be"),
        ({"checkpoint": "/no/such/folder/run.json"}, "folder does not exist"),
        ({"goal": xor.fitness}, "must give True or False"),
        ({"executor": 4}, "executor must be"),
        ({"population": {}}, "only a population"),
        ({"population": {}, "ancestor": {}}, "not both"),
        ({"fitness": 3}, "fitness must be a function"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(RefnetError, match=message):
        run(**options)


def test_the_papers_algorithm_is_the_same_run_as_ask_and_tell():
    options = {"seed": 1, "settings": PRESETS["paper"].changed(size=20)}
    population = refnet.Population(2, 1, **options)
    for _ in range(5):
        population.tell(map(xor.fitness, population.ask()))
    evolved = run(generations=5, **options).population
    assert evolved.genomes == population.genomes
    assert evolved.history == population.history


@given(
    st.integers(2, 40),
    st.integers(1, 12),
    st.sampled_from([xor.fitness, noisy_xor]),
    st.sampled_from([None, 2.5, 9, xor.is_all_correct]),
    st.fixed_dictionaries({"tuning": st.booleans(), "finalists": st.integers(0, 5)}),
)
def test_generations_times_size_bounds_the_calls(size, count, fitness, goal, changes):
    counted = Counted(fitness)
    result = run(
        counted,
        goal=goal,
        generations=count,
        seeded=fitness is noisy_xor,
        settings={"size": size, **changes},
    )
    assert result.evaluations == counted.calls <= count * size
    assert len(result.history) <= count
    assert len(result.population.ask()) == size


@given(st.integers(1, 400), st.sampled_from([None, 2.5, 9]), st.booleans())
def test_a_budget_of_evaluations_is_kept(evaluations, goal, deterministic):
    counted = Counted(xor.fitness)
    options = {"evaluations": evaluations, "deterministic": deterministic}
    result = run(counted, goal=goal, settings={}, **options)
    assert result.evaluations == counted.calls <= evaluations
    assert result.solved or counted.calls > 0.75 * evaluations - 16
    assert result.fitness == xor.fitness(result.network)


def test_a_budget_of_seconds_is_kept(monkeypatch):
    counted = Counted(xor.fitness)  # Each call takes a tenth of a second.
    monkeypatch.setattr(budget, "time", Mock(monotonic=lambda: counted.calls / 10))
    run(counted, seconds=100, settings={})
    assert 850 < counted.calls <= 1000


def test_a_deterministic_fitness_is_seldom_asked_twice():
    seen = []
    run(
        lambda n: seen.append(tuple(refnet.parameters(n))) or xor.fitness(n),
        generations=30,
        settings={},
        deterministic=True,
    )
    assert len(set(seen)) > 0.95 * len(seen)


def test_the_history_and_watch_show_the_best_so_far():
    earned = []
    result = run(
        goal=3.9,
        settings={},
        watch=lambda generation: earned.append(xor.fitness(generation.network)),
    )
    assert earned == [each.best_so_far for each in result.history] == sorted(earned)
    last = result.history[-1]
    assert (last.hidden, last.links) == result.network.size()
    assert last.found_by == result.found_by and result.found_by in str(last)


@pytest.mark.parametrize("round_size, largest", [(16, 16), (60, 60), (0, 150)])
def test_rounds_may_be_as_large_as_the_population(round_size, largest):
    batches = []
    executor = Mock(map=lambda f, jobs, **_: batches.append(len(jobs)) or map(f, jobs))
    options = {"executor": executor, "deterministic": True, "goal": 3.9}
    assert run(settings={"round_size": round_size}, **options).solved
    assert max(batches) == largest == batches[-1]


def test_a_goal_may_be_a_test():
    result = run(xor.paper_fitness, goal=xor.is_all_correct, settings={})
    assert result.solved and xor.is_all_correct(result.network)
    assert result.fitness == xor.paper_fitness(result.network)
    assert not run(goal=lambda network: False, generations=2).solved


@pytest.mark.parametrize("preset", PRESETS)
def test_the_fittest_does_not_keep_other_champions_from_the_test(preset):
    """The fittest never has a hidden unit, and only those that have one pass."""
    result = run(
        lambda network: -network.size()[0],
        goal=lambda network: network.size()[0] > 0,
        generations=30,
        settings=PRESETS[preset].changed(threshold=1.0),
    )
    assert result.solved and result.network.size()[0] > 0


@pytest.mark.parametrize("seed", range(3))
def test_a_limit_on_links_does_not_decide_which_inputs_are_used(seed):
    rng = random.Random(0)
    rows = [[rng.uniform(-1, 1) for _ in range(10)] for _ in range(12)]

    def error(network):
        return max(abs(network.activate(row)[0] - row[9]) for row in rows)

    settings = {"max_links": 3, "minimize": True, "output_activation": "identity"}
    result = refnet.evolve(error, 10, 1, goal=0.05, seed=seed, settings=settings)
    assert result.solved and len(result.genome["links"]) <= 3


def test_large_outputs_are_reachable():
    def error(network):
        xs = [-1, -0.5, 0, 0.5, 1]
        return max(abs(network.activate([x])[0] - (5000 + 2000 * x)) for x in xs)

    settings = {"minimize": True, "output_activation": "identity"}
    assert refnet.evolve(error, 1, 1, goal=1, seed=1, settings=settings).solved


@pytest.mark.parametrize("scale, shift", [(1000, 0), (100, 500), (1, 2000), (1e-4, 0)])
@pytest.mark.parametrize("seed", range(3))
def test_inputs_may_be_large_or_small(scale, shift, seed):
    def fitness(network):
        total = 4.0
        for inputs, target in xor.CASES:
            (output,) = network.activate([scale * x + shift for x in inputs])
            total -= (output - target) ** 2
        return total

    assert refnet.evolve(fitness, 2, 1, goal=3.9, generations=60, seed=seed).solved


def test_an_ancestor_is_a_head_start_and_is_left_as_it_was():
    ancestor = run(goal=3.9, settings={}).genome
    before = copy.deepcopy(ancestor)
    result = refnet.evolve(xor.fitness, ancestor=ancestor, goal=3.99, seed=2)
    assert result.solved and result.history[0].best >= 3.9 and ancestor == before
    assert result.evaluations < 400


def test_an_ancestor_may_have_fewer_inputs_and_outputs():
    ancestor = run(goal=3.9, settings={}).network
    population = refnet.Population(4, 2, ancestor=ancestor, seed=1)
    widened = population.ask()[0]
    for row, _ in xor.CASES:
        assert widened.activate([*row, 7, -7]) == [*ancestor.activate(row), 0.5]

    def fitness(network):  # The new output has to repeat the last input.
        return -sum(abs(network.activate([0, 0, 0, x])[1] - x) for x in (0, 1))

    assert refnet.evolve(fitness, population=population, goal=-0.1).solved
    with pytest.raises(RefnetError, match="ancestor has 2 inputs, and the task only 1"):
        refnet.Population(1, 1, ancestor=ancestor)


def test_the_champions_are_the_best_at_each_change_of_shape():
    result = run(goal=3.9, settings={})
    numbers = [number for number, _ in result.champions]
    assert numbers == sorted(numbers) and result.champions[-1][1] == result.genome
    assert result.champions[0][0] == 1 and len(result.champions[0][1]["nodes"]) == 1


def test_progress_prints_a_line_for_each_step(capsys):
    network = refnet.layered([2, 1], seed=1)
    run(generations=1, watch=refnet.progress)
    refnet.tune(network, xor.fitness, 1, seed=1, watch=refnet.progress)
    refnet.train(network, [([0, 1], [1])], epochs=1, watch=refnet.progress)
    out, err = capsys.readouterr()
    first_words = [line.split()[0] for line in err.splitlines()]
    assert not out and first_words == ["generation", "round", "epoch"]


@pytest.mark.parametrize("seed", range(5))
def test_a_fitness_with_flat_stretches_is_solved(seed):
    def right_answers(network):
        return sum(round(network.activate(x)[0]) == y for x, y in xor.CASES)

    assert refnet.evolve(right_answers, 2, 1, goal=4, generations=80, seed=seed).solved
